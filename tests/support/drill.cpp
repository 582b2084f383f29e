#include "tests/support/drill.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "assertions/verdict.hpp"
#include "common/base/json.hpp"

namespace faultdrill::test {
namespace {

std::vector<std::string> run_arguments(const std::string& stack_file, const std::vector<std::string>& more) {
  std::vector<std::string> arguments{"run", "-c", stack_file};
  if (std::ranges::count(more, "--seed") == 0) arguments.insert(arguments.end(), {"--seed", "7"});
  arguments.insert(arguments.end(), more.begin(), more.end());
  return arguments;
}

}  // namespace

std::vector<std::string> Drill::with(std::string_view wanted) const {
  std::vector<std::string> names;
  for (const auto& [name, found] : verdicts) {
    if (found == wanted) names.push_back(name);
  }
  return names;
}

std::ostream& operator<<(std::ostream& stream, const Drill& drill) { return stream << drill.err << drill.out; }

Drill drill(std::vector<std::string> arguments, const std::vector<std::string>& variables) {
  Scratch scratch;
  arguments.insert(arguments.end(), {"--json", scratch.write("report.json", "")});
  Drill result{faultdrill(std::move(arguments), variables), scratch.read("report.json")};
  const Json report = parse_json(result.json);
  result.verdict = json_text(json_at(report, "verdict"));
  for (const Json& scenario : json_at(report, "scenarios")) {
    for (const Json& check : scenario["checks"]) {
      std::string& worst = result.verdicts[check["name"]];
      if (enum_named<Verdict>(json_text(check["verdict"])) <= enum_named<Verdict>(worst)) continue;
      worst = check["verdict"];
      result.summaries[check["name"]] = check["summary"];
    }
  }
  return result;
}

Drill drill_file(std::string_view stack_file, const std::vector<std::string>& arguments,
                 const std::vector<std::string>& variables) {
  return drill(run_arguments(source_path(stack_file), arguments), variables);
}

Drill drill_text(std::string_view stack_text, const std::vector<std::string>& arguments) {
  Scratch scratch;
  return drill(run_arguments(scratch.write("stack.yaml", stack_text), arguments));
}

std::string gateway_stack(std::string_view policy, std::string_view promises) {
  return fmt::format("stack: {{policy: {}}}\npromises: {}\n{}", policy, promises, kInvoiceTools);
}

}  // namespace faultdrill::test
