#include "assertions/checks.hpp"
#include "assertions/recovery.hpp"
#include "assertions/tally.hpp"

namespace faultdrill {
namespace {

CheckResult judge_breaker_recovers(const Trial& trial) {
  const auto shows_it_open = [](const Call* call) {
    return call->rejected() && call->intent->phase && call->intent->phase->has_fault();
  };
  if (std::ranges::any_of(trial.calls(), shows_it_open)) return judge_recovery(trial);
  const auto trips_on = trial.promises().breaker.value_or(BreakerPromise()).trips_on;
  bool failed = false;
  for (const Attempt& attempt : trial.index().requests()) {
    failed |= attempt.faulted() && !attempt.succeeded();
    if (std::ranges::count(trips_on, attempt.failure_kind()) > 0)
      return Tally().conclude("", "the breaker was never seen open");
  }
  if (!failed) return Tally().conclude("", "no call met a fault");
  return {.verdict = Verdict::skipped, .summary = "none of these failures is promised to open it"};
}

}  // namespace

const Check kBreakerRecovers{
    "breaker-recovers",
    "After the fault is removed, calls do not return to lasting success within open_for plus the probes, or it flaps.",
    "Time open_for from the opening, not from the last rejection. Free a probe's place however it ends, and clear the "
    "counts on closing.",
    judge_breaker_recovers,
    unless_open_for,
    Basis::breaker};

}  // namespace faultdrill
