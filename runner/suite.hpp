#pragma once

#include "assertions/judge.hpp"
#include "runner/interrupt.hpp"
#include "runner/plan.hpp"

namespace faultdrill {

struct SuiteProgress {
  size_t done = 0;
  size_t total = 0;
  std::vector<std::string> running;
  /// The judgement that has just come, or null.
  const Judgement* latest = nullptr;
  /// Set once, in a call of its own, if the run falls back to real time: why, and how long it should take.
  std::string notice;
};

/// Passes the safety gate, then runs and judges the jobs, side by side where the stack allows. The judgements are in
/// the order of the jobs. `on_progress` is called from any thread, one call at a time. Throws Error if nothing can run.
std::vector<Judgement> run_suite(const StackFile& stack, const std::vector<Job>& jobs, const RunOptions& options,
                                 Interrupt& interrupt, const std::function<void(const SuiteProgress&)>& on_progress);

}  // namespace faultdrill
