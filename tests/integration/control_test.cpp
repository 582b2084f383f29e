#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace faultdrill::test {
namespace {

using testing::HasSubstr;

Finished run_pytest_example(const std::string& careless) {
  return Child({"/usr/bin/python3", "-B", "-m", "pytest", "-p", "no:cacheprovider", source_path("examples/pytest")},
               {"FAULTDRILL=" + program_path(), "CARELESS=" + careless})
      .wait();
}

TEST(PytestExample, PassesItsSoundClient) {
  const Finished run = run_pytest_example("");
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr("2 passed"));
}

TEST(PytestExample, FailsOnADuplicateWrite) {
  const Finished run = run_pytest_example("1");
  EXPECT_EQ(run.status, 1) << run.err;
  EXPECT_THAT(run.out, HasSubstr("no-duplicate-effects: 2 commits for 1 intent"));
}

TEST(LivePage, WorksInChromium) {
  const Finished run =
      Child({"node", source_path("tests/integration/live_page.mjs")}, {"FAULTDRILL=" + program_path()}).wait();
  EXPECT_EQ(run.status, 0) << run.out << run.err;
}

}  // namespace
}  // namespace faultdrill::test
