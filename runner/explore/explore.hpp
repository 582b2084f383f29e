#pragma once

#include "assertions/exploration.hpp"
#include "assertions/judge.hpp"
#include "runner/explore/options.hpp"
#include "runner/interrupt.hpp"
#include "runner/plan.hpp"

namespace faultdrill::explore {

struct Result {
  /// The search of each tool, and each scenario that it found on each of its tools.
  std::vector<Judgement> runs;
  /// Empty if no check applies to any tool.
  std::optional<Exploration> exploration;
};

/// What a search is to the planner: a scenario for all tools, with the checks that can judge a single call. Throws
/// Error if one of `wanted` cannot.
Scenario search_scenario(const std::vector<std::string>& wanted);

/// Passes the safety gate, searches the tools of the jobs, and shrinks, confirms and writes what fails. Throws Error if
/// the stack cannot run.
Result explore(const StackFile& stack, const std::vector<Job>& jobs, const RunOptions& run_options,
               const Options& options, Interrupt& interrupt);

}  // namespace faultdrill::explore
