#include "runner/inspect/seen.hpp"

#include "assertions/retries.hpp"
#include "assertions/sample.hpp"

namespace faultdrill::inspect {
namespace {

/// Runtimes round their timers and cache their clocks.
constexpr Duration kTimerGrain = 2ms;

bool stalled_at(const History& history, Time moment) {
  const auto& lags = history.all<Lagged>();
  const auto next = std::ranges::lower_bound(lags, moment - kTimerGrain, {}, &Lagged::t);
  return next != lags.end() && next->t - next->by <= moment + kTimerGrain;
}

SeenCall see(const Trial& trial, const Call& call, Time now, Duration own_noise) {
  SeenCall seen{.start = call.start(), .end = std::min(call.end(), now), .answered = call.answered()};
  seen.noise = own_noise + trial.lag(seen.start, seen.end);
  seen.usual_noise = std::min(seen.noise, 2 * own_noise);
  if (call.attempts.empty()) return seen;
  const std::vector<Attempts> series = trial.series(call.attempts);
  for (const Attempt* attempt : series.front()) {
    seen.attempts.push_back({attempt->start(), std::min(attempt->settled(), now), !attempt->succeeded(),
                             attempt->request->key, attempt->response ? attempt->response->retry_after : 0s});
  }
  for (const Retry& retry : retries_of(trial, call)) {
    if (retry.position != seen.waits.size()) continue;
    const History& history = trial.index().history();
    seen.waits.push_back(retry.gap());
    seen.stalled.push_back(stalled_at(history, retry.before->end()) || stalled_at(history, retry.attempt->start()));
  }
  return seen;
}

}  // namespace

Duration usual_delay(const Trial& trial) {
  return trial.healthy_durations().empty() ? 0s : Sample(trial.healthy_durations()).quantile(0.5);
}

SeenCalls calls_from(const Trial& trial, Id first_intent, Time now) {
  const Duration own_noise = kTimerGrain + 3 * usual_delay(trial);
  SeenCalls calls;
  for (const Call* call : trial.calls()) {
    if (call->sent->intent >= first_intent) calls.push_back(see(trial, *call, now, own_noise));
  }
  return calls;
}

}  // namespace faultdrill::inspect
