#include <map>

#include "common/base/text.hpp"
#include "tests/support/drill.hpp"
#include "tests/support/matchers.hpp"

namespace faultdrill::test {
namespace {

struct Mutant {
  std::string name;
  std::string stack_file;
  std::string checks;
  /// One scenario of the catalog that shows it, and the tool. All of them would take ten times as long.
  std::vector<std::string> arguments;
};

std::vector<Mutant> mutants() {
  std::vector<Mutant> all;
  const std::string table = read_file(source_path("tests/stacks/mutant/defects.tsv"), 1 << 20);
  for (const std::string_view line : split(trim(table), '\n')) {
    const auto cells = split(line, '\t');
    const auto cell = [&](size_t column) { return std::string(cells.at(column)); };
    all.push_back({cell(0), cell(1), cell(2), {cell(3), "--tool", cell(4)}});
  }
  return all;
}

/// Each stack file, with every check that one of its mutants must fail.
std::vector<Mutant> controls() {
  std::map<std::string, std::vector<std::string>> checks;
  for (const Mutant& mutant : mutants()) checks[mutant.stack_file].push_back(mutant.checks);
  std::vector<Mutant> all;
  for (const auto& [file, names] : checks) all.push_back({file, file, join(names, ",")});
  return all;
}

Drill judge(const Mutant& mutant, const std::string& defect) {
  std::vector<std::string> arguments = mutant.arguments;
  arguments.insert(arguments.end(), {"--check", mutant.checks});
  return drill_file("tests/stacks/mutant/" + mutant.stack_file, arguments, {"DEFECT=" + defect});
}

class Defect : public testing::TestWithParam<Mutant> {};

TEST_P(Defect, FailsTheCheckMeantForIt) {
  const Drill run = judge(GetParam(), GetParam().name);
  EXPECT_THAT(run.with("fail"), ElementsAre(GetParam().checks)) << run;
}

class NoDefect : public testing::TestWithParam<Mutant> {};

TEST_P(NoDefect, PassesThoseChecksOfTheCatalog) {
  const Drill run = judge(GetParam(), "none");
  EXPECT_EQ(run.status, 0) << run;
}

INSTANTIATE_TEST_SUITE_P(Mutation, Defect, testing::ValuesIn(mutants()), kByName);
INSTANTIATE_TEST_SUITE_P(Mutation, NoDefect, testing::ValuesIn(controls()), kByName);

}  // namespace
}  // namespace faultdrill::test
