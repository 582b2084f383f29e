#include "runner/inspect/timeouts.hpp"

#include <fmt/format.h>

namespace faultdrill::inspect {
namespace {

/// Less than this is work, and not waiting.
constexpr Duration kMoment = 50ms;
/// How slow a failure is made where the stack has no timeout to stay under.
constexpr Duration kSlowSkipped = 2min;
constexpr Duration kSlowInRealTime = 4s;

/// Timers that count in ticks, as undici's do, are off by a share of their length.
Duration slack(const SeenCall& call, Duration length) { return call.noise + length / 100; }

/// How long the stack bore with the call's first attempt. Its timer may have started before the request arrived.
Estimate patience_in(const SeenCall& call) {
  const SeenAttempt& first = call.attempts.front();
  const bool was_left_open = call.attempts.size() > 1 && call.attempts[1].start + call.noise + kMoment < first.end;
  if (was_left_open) {
    const double until_next = to_seconds(call.attempts[1].start - call.start);
    return {until_next, 0, until_next};
  }
  if (call.attempts.size() == 1 && !call.answered) return not_seen_within(to_seconds(first.length()));
  return between(first.length() - slack(call, first.length()), first.end - call.start + 2ms, first.end - call.start);
}

/// Whether something ended the call in the middle of an attempt that had `allowed` to run, or of a wait.
bool was_cut(const SeenCall& call, const Estimate& allowed) {
  const SeenAttempt& last = call.attempts.back();
  if (!call.answered || !last.failed) return false;
  if (call.end - last.end > call.noise + kMoment) return !call.masked;
  return call.attempts.size() > 1 && to_seconds(last.length() + slack(call, last.length())) < allowed.low;
}

/// A limit on the whole call shows as a call that is cut, when no call has lasted longer.
class TotalSearch {
 public:
  explicit TotalSearch(Isolation& isolation) : isolation_(isolation) {}

  void note_cut(const SeenCall& call) { cut_.push_back(call); }
  Task<> try_steps(std::string steps, Estimate allowed) {
    const SeenCall call = co_await isolation_.call(std::move(steps));
    if (was_cut(call, allowed)) note_cut(call);
  }

  [[nodiscard]] Duration longest_call() const {
    Duration longest{};
    for (const SeenCall& call : isolation_.journal()) longest = std::max(longest, call.length() - call.noise);
    return longest;
  }
  [[nodiscard]] Estimate estimate() const {
    const Duration longest = longest_call();
    for (const SeenCall& call : cut_) {
      const Duration length = call.length();
      if (length + slack(call, length) >= longest) return between(length - slack(call, length), length + 2ms, length);
    }
    return not_seen_within(to_seconds(longest));
  }

 private:
  Isolation& isolation_;
  SeenCalls cut_;
};

/// Drips that part of the response for longer than any limit seen so far.
Task<> try_drip(Isolation& isolation, std::string part, Timeout& timeout, TotalSearch& total) {
  if (!timeout.after.seen) co_return;
  const Duration limit = from_seconds(timeout.after.high);
  const Estimate known = total.estimate();
  const Duration lasts = scaled(std::max(limit, known.seen ? from_seconds(known.high) : 0s), 1.3) + 500ms;
  const SeenCall call = co_await isolation.call(fmt::format("{{{}: {}}}", part, to_literal(lasts)));
  const SeenAttempt& first = call.attempts.front();
  const bool outlasted = first.length() > scaled(limit, 1.1) + call.noise;
  if (outlasted || call.answered) timeout.is_idle = outlasted;
  if (outlasted && first.failed && call.answered && call.attempts.size() == 1) total.note_cut(call);
}

/// Makes calls last as long as they can, with slow failures and with Retry-After, and then hang.
Task<> stretch_calls(Isolation& isolation, const Survey& survey, std::optional<HonouredWait> honoured, Estimate allowed,
                     TotalSearch& total) {
  const Duration slowest = isolation.lab().skips_time() ? kSlowSkipped : kSlowInRealTime;
  const Duration slow = allowed.seen ? scaled(from_seconds(allowed.low), 0.8) : slowest;
  const std::string hang = allowed.seen ? ", " + lasting("timeout") : "";
  if (honoured && allowed.seen) {
    co_await total.try_steps(honoured->step() + hang, allowed);
    if (!total.estimate().seen) co_await total.try_steps(honoured->step(slow) + hang, allowed);
  }
  const std::vector<std::string> faults = most_retried(survey);
  if (faults.empty() || total.estimate().seen) co_return;
  const std::string& fault = faults.front();
  const size_t retries = survey.at(fault).attempts.size() - 1;
  for (const auto& [delay, times] : {std::pair(slow / 2, size_t{1}), std::pair(slow, retries)}) {
    const std::string slowly = fault_step(fault, fmt::format("delay: {}, times: {}", to_literal(delay), times));
    co_await total.try_steps(slowly + hang, allowed);
  }
}

/// A limit that is the whole call's hides whether the part has one of its own.
void hide_behind(const Estimate& total, std::optional<Timeout>& timeout) {
  if (total.seen && timeout && timeout->after.overlaps(total)) timeout = Timeout{not_seen_within(total.low)};
}

}  // namespace

Task<> study_timeouts(Isolation& isolation, Survey& survey, std::optional<HonouredWait> honoured, Timeouts& timeouts) {
  TotalSearch total(isolation);
  const SeenCall silent = co_await isolation.call(lasting("timeout"));
  Timeout& headers = timeouts.headers.emplace(Timeout{patience_in(silent)});
  if (headers.after.seen) survey["timeout"] = silent;
  if (was_cut(silent, headers.after)) total.note_cut(silent);

  const SeenCall stalled = co_await isolation.call("{drop: hang, at: body}");
  // A stack that answers without the body never waits for it.
  if (stalled.length() > stalled.noise + kMoment) timeouts.body.emplace(Timeout{patience_in(stalled)});

  co_await stretch_calls(isolation, survey, honoured, headers.after, total);
  co_await try_drip(isolation, "slow_headers", headers, total);
  if (timeouts.body) co_await try_drip(isolation, "slow_body", *timeouts.body, total);
  timeouts.total = total.estimate();
  hide_behind(*timeouts.total, timeouts.headers);
  hide_behind(*timeouts.total, timeouts.body);
}

}  // namespace faultdrill::inspect
