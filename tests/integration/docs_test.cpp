#include "common/base/text.hpp"
#include "tests/support/matchers.hpp"
#include "tests/support/program.hpp"

namespace faultdrill::test {
namespace {

struct DocsPage {
  std::string name;
  std::string path;
};

std::vector<DocsPage> pages_with_commands() {
  std::vector<DocsPage> pages{{"readme", source_path("README.md")}};
  for (const auto& entry : std::filesystem::directory_iterator(source_path("docs"))) {
    if (entry.path().extension() == ".md" && contains(read_file(entry.path(), 1 << 20), "```sh\n"))
      pages.push_back({entry.path().stem(), entry.path()});
  }
  return pages;
}

class Docs : public testing::TestWithParam<DocsPage> {};

TEST_P(Docs, CommandsRun) {
  const Finished run = Child({source_path("tests/integration/run-page"), program_path(), GetParam().path}).wait();
  EXPECT_EQ(run.status, 0) << run.out << run.err;
  if (GetParam().name == "control-api") {
    EXPECT_THAT(run.out, HasSubstr("2 commits for 1 intent"));
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Docs, testing::ValuesIn(pages_with_commands()), kByName);

}  // namespace
}  // namespace faultdrill::test
