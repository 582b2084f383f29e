#include <fmt/format.h>

#include "assertions/checks.hpp"
#include "cli/file_kinds.hpp"
#include "cli/output.hpp"
#include "scenarios/catalog.hpp"

namespace faultdrill {
namespace {

std::string key_line(size_t depth, std::string_view name, std::string_view help) {
  return wrapped(fmt::format("{:<29} ", std::string(2 * depth, ' ').append(name)), help);
}

/// A table that stands in several places is spelled out in the first.
std::string explain_keys(const FieldTable& table, size_t depth, std::vector<const FieldTable*>& shown) {
  std::string out;
  for (const Field& field : table.fields) {
    out += key_line(depth, field.name, field.help);
    if (field.table && std::ranges::count(shown, field.table) == 0)
      out += explain_keys(*shown.emplace_back(field.table), depth + 1, shown);
  }
  return out;
}

std::string explain_file(const FieldTable& table) {
  std::vector<const FieldTable*> shown;
  std::string out = explain_keys(table, 0, shown);
  if (&table != &kScenarioFields) return out;
  out += "\nPlaceholders, from the promises of the scenario's tool:\n";
  for (const ScenarioValue& value : scenario_values()) out += key_line(1, value.name, value.help);
  return out;
}

std::string explain_check(const Check& check, const std::vector<Scenario>& catalog) {
  std::vector<std::string> scenarios;
  for (const Scenario& scenario : catalog) {
    if (std::ranges::count(scenario.checks, check.name) > 0) scenarios.push_back(scenario.name);
  }
  return fmt::format("Check {}\n{}{}{}", check.name, wrapped("  fails when  ", check.fails_when),
                     wrapped("  usual fix   ", check.usual_fix), wrapped("  scenarios   ", join(scenarios, ", ")));
}

}  // namespace

ExitCode explain_command(const std::string& name) {
  const std::vector<Scenario> catalog = load_catalog(check_names());
  Pairs topics;
  for (const auto& [kind, table] : kFileKinds) topics.push_back({std::string(kind), explain_file(*table)});
  for (const Check* check : all_checks()) topics.push_back({std::string(check->name), explain_check(*check, catalog)});
  for (const Scenario& scenario : catalog)
    topics.push_back({scenario.name, fmt::format("# Scenario {}\n{}", scenario.name, scenario.text)});

  std::vector<std::string> names;
  std::vector<std::string> texts;
  for (const auto& [topic, text] : topics) {
    names.push_back(topic);
    if (equal_ignoring_case(topic, name)) texts.push_back(text);
  }
  if (texts.empty())
    throw Error(printable(fmt::format("there is no check or scenario \"{}\"; {}", name, suggestion(name, names))));
  print(join(texts, "\n"));
  return ExitCode::pass;
}

}  // namespace faultdrill
