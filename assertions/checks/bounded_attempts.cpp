#include "assertions/checks.hpp"
#include "assertions/tally.hpp"

namespace faultdrill {
namespace {

/// An attempt sent just before the answer may arrive just after it.
constexpr Duration kInFlight = 75ms;

const Attempt* attempt_after_the_end(const Trial& trial, const Call& call) {
  const bool must_stop =
      call.answered() || (call.ended && call.ended->outcome == Outcome::cancelled && trial.promises().cancels);
  if (!must_stop || call.attempts.empty()) return nullptr;
  const Attempt* last = call.attempts.back();
  return last->start() > call.end() && last->start() - call.end() > kInFlight + trial.lag(call.end(), last->start())
             ? last
             : nullptr;
}

/// A call that was still between retries when the driver gave up has not shown its count.
bool has_shown_its_count(const Call& call) {
  if (!call.ended) return false;
  return call.ended->outcome != Outcome::no_answer || call.attempts.back()->end() >= call.end() ||
         call.attempts.back()->response->retry_after > 0s;
}

CheckResult judge_bounded_attempts(const Trial& trial) {
  Tally tally;
  const auto promised = static_cast<size_t>(trial.promises().attempts);
  size_t most = 0;
  size_t attempts = 0;
  for (const Call* call : trial.calls()) {
    size_t longest = 0;
    for (const Attempts& series : trial.series(call->attempts)) longest = std::max(longest, series.size());
    if (longest > promised) {
      tally.fail(*call, fmt::format("at most {} for one call", counted(promised, "attempt")),
                 fmt::format("{} attempts for 1 call", longest));
    } else if (const Attempt* late = attempt_after_the_end(trial, *call)) {
      const std::string_view end = call->answered() ? "answered" : "cancelled";
      tally.fail(*call, fmt::format("no attempt once the call is {}", end),
                 fmt::format("an attempt {} after the call was {}", describe(late->start() - call->end()), end));
    } else if (call->faulted() && has_shown_its_count(*call)) {
      tally.pass();
      most = std::max(most, longest);
      attempts += call->attempts.size();
    }
  }
  const double amplification = static_cast<double>(attempts) / static_cast<double>(std::max<size_t>(tally.passes(), 1));
  tally.weigh(static_cast<double>(most) * 1000 + amplification);
  return tally.conclude(fmt::format("at most {} a call, of {} promised; amplification {:.1f}x",
                                    counted(most, "attempt"), promised, amplification),
                        "no faulted call came to an end");
}

}  // namespace

const Check kBoundedAttempts{
    "bounded-attempts", "A call causes more attempts than promised, or an attempt begins after the call was answered.",
    "Let one layer own the retries and turn them off in the others (SDKs retry by default). Abort the retry loop when "
    "the call ends.",
    judge_bounded_attempts};

}  // namespace faultdrill
