#include <gtest/gtest.h>

#include "tests/support/drill.hpp"

namespace faultdrill::test {
namespace {

TEST(Examples, SdkServerOverStdioPassesTheWholeCatalog) {
  const Drill run = drill_file("examples/typescript-sdk/stdio.yaml");
  EXPECT_EQ(run.status, 0) << run;
}

}  // namespace
}  // namespace faultdrill::test
