#pragma once

#include "runner/explore/case.hpp"
#include "runner/explore/observation.hpp"
#include "runner/job_run.hpp"

namespace faultdrill::explore {

/// How cases share a stack: many at once, one after another, or not at all.
enum class Company : uint8_t { crowd, in_turn, apart };

/// Cases of one subject that share a history. It is judged once and then freed, so its cost has a bound.
struct Batch {
  const Subject* subject = nullptr;
  std::vector<const Case*> cases;
  /// Sets its tokens apart from those of other batches.
  uint64_t seed = 0;
  Company company{};
  /// No case begins once this is true.
  std::function<bool()> is_over;
};

struct BatchResult {
  JobResult job;
  /// Of the first cases: all of them, unless time ran out or the stack did not last.
  std::vector<Observation> seen;
  size_t starts = 0;
  /// The stack does not bear a crowd, so none of this counts.
  bool was_disturbed = false;
};

BatchResult run_batch(RunShared& shared, const Batch& batch);

}  // namespace faultdrill::explore
