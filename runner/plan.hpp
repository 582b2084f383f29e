#pragma once

#include "scenarios/scenario.hpp"

namespace faultdrill {

struct Replay;

struct RunOptions {
  uint64_t seed = 0;
  /// Where histories are written. Empty for nowhere.
  std::filesystem::path out;
  /// Empty for all.
  std::vector<std::string> checks;
  std::vector<std::string> tools;
  bool allow_writes = false;
  bool real_time = false;
  /// 0 picks a number that suits the machine.
  size_t jobs = 0;
  /// Whether each judgement keeps its chart.
  bool charts = false;
  /// Null unless the calls come from a recording.
  Replay* replay = nullptr;
};

/// One scenario on one tool: a stack, a loop and a history of its own.
struct Job {
  const Scenario* scenario = nullptr;
  /// Null if the scenario's traffic names its tools.
  const ToolOptions* tool = nullptr;
  /// Every tool that it calls.
  std::vector<const ToolOptions*> called;
  RunInfo info;
  std::filesystem::path history_file;
  /// Why it does not run, or empty.
  std::string skipped;
  /// It runs commands that would reach other copies of the stack.
  bool needs_solitude = false;

  /// Whose promises fill the scenario's placeholders.
  [[nodiscard]] const ToolOptions& main_tool() const { return tool ? *tool : *called.front(); }
  [[nodiscard]] std::string title() const {
    return info.tool.empty() ? info.scenario : info.scenario + " " + info.tool;
  }
};

/// What a job's history file is called, before `.jsonl` and any underscores that keep it apart from another.
std::string history_stem(const RunInfo& info);

/// Throws Error if a scenario or an option does not fit the stack. The jobs point into the arguments.
std::vector<Job> plan_jobs(const StackFile& stack, const std::vector<Scenario>& scenarios, const RunOptions& options);
/// The same for scenarios with no phases and no checks: for each tool, the reads first, a job for each scenario.
std::vector<Job> plan_steered_jobs(const StackFile& stack, const std::vector<Scenario>& scenarios,
                                   const RunOptions& options);

}  // namespace faultdrill
