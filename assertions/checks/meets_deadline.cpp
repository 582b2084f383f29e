#include "assertions/checks.hpp"
#include "assertions/tally.hpp"

namespace faultdrill {
namespace {

CheckResult judge_meets_deadline(const Trial& trial) {
  Tally tally;
  const Duration deadline = trial.promises().deadline;
  // A timer set to the deadline itself answers a moment after it.
  const Duration grace = std::max<Duration>(100ms, scaled(deadline, 0.02));
  const std::string expected = "an answer within " + describe(deadline);
  Duration longest{};
  for (const Call* call : trial.calls()) {
    if (!call->ended || (!call->answered() && call->duration() <= deadline)) continue;
    const Duration over = call->duration() - deadline - grace;
    const Duration lag = over > 0s ? trial.lag(call->start(), call->end()) : 0s;
    if (call->answered() && over <= lag) {
      if (!met_fault(*call) && (call->attempts.empty() || call->intent->is_guard())) continue;
      tally.pass();
      longest = std::max(longest, call->duration());
    } else if (over > (call->answered() ? trial.noise(call->start(), call->end()) : lag)) {
      tally.fail(*call, expected,
                 call->answered() ? "an answer after " + describe(call->duration()) : describe_answer(*call));
    } else {
      tally.doubt_for_noise(fmt::format("a call took {} against {}", describe(call->duration()), describe(deadline)),
                            call);
    }
  }
  tally.weigh(to_seconds(longest));
  return tally.conclude(fmt::format("longest call {}, of {} promised", describe(longest), describe(deadline)),
                        "no call reached the backend and ended");
}

}  // namespace

const Check kMeetsDeadline{
    "meets-deadline", "A call outlasts the promised deadline.",
    "Put one deadline around the whole call: retries, waits and the reading of the body. A per-read or "
    "header timeout never fires on a response that drips.",
    judge_meets_deadline};

}  // namespace faultdrill
