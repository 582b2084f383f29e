#pragma once

#include "assertions/judge.hpp"
#include "runner/scenario_run.hpp"

namespace faultdrill {

struct JobResult {
  Judgement judgement;
  /// Another copy of the stack may have been in its way.
  bool failed_to_start = false;
};

/// In place of the scenario's own phases: work on a stack that has started. It may choose each phase by what it saw.
using Steering = std::function<Task<>(ScenarioRun&, Rig&)>;

/// Runs one job on a stack of its own, and judges it. An error or an interrupt ends up in the judgement. If the stack
/// proves unsafe after a jump, it all starts again in real time, the steering too.
JobResult run_job(RunShared& shared, const Job& job, const Steering& steering = nullptr);

}  // namespace faultdrill
