#pragma once

#include "scenarios/phase.hpp"
#include "scenarios/stack_file.hpp"

namespace faultdrill {

/// Phases, each with its faults and its traffic, and then checks.
struct Scenario {
  std::string name;
  std::string about;
  /// Empty if it is built in.
  std::string file;
  std::string text;
  /// It runs once for each tool of these names or effects. With none it runs once, and its traffic names the tools.
  std::vector<Node> tools;
  std::vector<std::string> needs;
  std::vector<std::string> checks;
  std::vector<Figures> figures;
  bool isolate = false;
  /// Some of its traffic is `recorded`, so only `replay` can run it.
  bool plays_recording = false;
  std::optional<Duration> watch;
  /// Each is planned when its turn comes, since a placeholder may depend on what was seen before it.
  std::vector<Node> phases;

  /// Every phase that it could have, with nothing measured yet.
  [[nodiscard]] std::vector<PhasePlan> outline(const Promises& promises) const;
};

extern const FieldTable kScenarioFields;
/// Throws a located Error.
Scenario read_scenario(const Node& root, const std::vector<std::string>& known_checks);

/// The tools of those names or effects; `all`; or the `others` beside `own`. Throws a located Error on an unknown name.
std::vector<const ToolOptions*> select_tools(const std::vector<Node>& wanted, const StackFile& stack,
                                             const ToolOptions* own);

}  // namespace faultdrill
