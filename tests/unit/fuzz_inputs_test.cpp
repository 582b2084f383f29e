#include "tests/fuzz/targets.hpp"
#include "tests/support/matchers.hpp"
#include "tests/support/program.hpp"

namespace faultdrill::test {
namespace {

TEST(FuzzInputs, BreakNoParser) {
  size_t tried = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path("tests/fuzz/inputs"))) {
    if (entry.is_directory()) continue;
    const std::string target = entry.path().parent_path().filename();
    EXPECT_NO_THROW(fuzz::run_target(target, read_file(entry.path(), 1 << 20))) << entry.path();
    ++tried;
  }
  EXPECT_GT(tried, 10);
}

}  // namespace
}  // namespace faultdrill::test
