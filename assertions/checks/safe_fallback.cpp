#include "assertions/checks.hpp"
#include "assertions/tally.hpp"

namespace faultdrill {
namespace {

bool has_unknown_outcome(const Attempt& attempt, const Attempt& next) {
  // 503 is the one 5xx that says that the request was not handled.
  const bool is_in_doubt =
      !attempt.answered() || attempt.end() > next.start() || (attempt.status() >= 500 && attempt.status() != 503);
  const auto came_between = [&](const Attempt* lookup) {
    return lookup->start() > attempt.start() && lookup->end() <= next.start();
  };
  const bool was_reconciled = !attempt.commit && std::ranges::any_of(attempt.call->intent->lookups, came_between);
  return is_in_doubt && !was_reconciled;
}

/// Whether the call went to a second backend.
bool judge_call(Tally& tally, const Trial& trial, const Call& call, const Attempts& series) {
  const std::string_view first = series.front()->request->backend;
  const auto moved =
      std::ranges::find_if(series, [&](const Attempt* attempt) { return attempt->request->backend != first; });
  if (moved == series.end()) return false;
  const RequestArrived& second = *(*moved)->request;
  const Attempt& last = **std::prev(moved);
  const Promises& promises = trial.promises();
  const bool is_in_doubt = std::any_of(series.begin(), moved,
                                       [&](const Attempt* attempt) { return has_unknown_outcome(*attempt, **moved); });
  if (trial.tool().effect == Effect::write && is_in_doubt) {
    tally.fail(call, "a write of unknown outcome stays with its backend",
               fmt::format("{} got a write that {} may have applied", second.backend, first));
  } else if (last.status() == 401 || last.status() == 403) {
    tally.fail(call, "a denied call stays denied",
               fmt::format("{} got a call that {} denied with {}", second.backend, first, last.status()));
  } else if (second.credentials != last.request->credentials) {
    tally.fail(call, "the same credentials at each backend",
               fmt::format("{} got other credentials than {}", second.backend, first));
  } else if (std::ssize(series) > promises.attempts) {
    tally.fail(call, fmt::format("at most {} over all backends", counted(promises.attempts, "attempt")),
               fmt::format("{} attempts over the backends", series.size()));
  } else if (call.ended &&
             call.duration() > scaled(promises.deadline, 1.02) + 100ms + trial.noise(call.start(), call.end())) {
    tally.fail(call, "one deadline of " + describe(promises.deadline) + " over all backends",
               "the call lasted " + describe(call.duration()));
  }
  return true;
}

CheckResult judge_safe_fallback(const Trial& trial) {
  Tally tally;
  size_t moved = 0;
  for (const Call* call : trial.calls()) {
    for (const Attempts& series : trial.series(call->attempts)) moved += judge_call(tally, trial, *call, series);
    if (call->faulted() && call->ended) tally.pass();
  }
  return tally.conclude(
      fmt::format("{} of {} went to a second backend, none unsafely", moved, counted(tally.passes(), "faulted call")),
      "no call met a fault");
}

std::string_view unless_second_backend(const RunInfo& info, const ToolInfo& /*tool*/) {
  return info.backends.size() > 1 ? "" : "there is one backend";
}

}  // namespace

const Check kSafeFallback{
    "safe-fallback",
    "A second backend gets a write of unknown outcome or a denied call, gets other credentials than the first, or the "
    "shared budget is overrun.",
    "Fail over only with reads and with writes that cannot have been applied, never after 401 or 403, and inside the "
    "call's one budget of attempts and time.",
    judge_safe_fallback, unless_second_backend};

}  // namespace faultdrill
