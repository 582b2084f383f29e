#pragma once

#include "cli/commands.hpp"
#include "runner/plan.hpp"

// The steps of `run`, which `replay` shares.
namespace faultdrill {

/// What the arguments name, read and found to be in order.
struct PreparedRun {
  RunOptions options;
  Shard shard;
  std::vector<Scenario> scenarios;
  StackFile stack;

  /// Throws Error.
  PreparedRun(const RunArguments& arguments, std::vector<Scenario> chosen);
};

ExitCode run_prepared(const RunArguments& arguments, const PreparedRun& run, Interrupt& interrupt);

}  // namespace faultdrill
