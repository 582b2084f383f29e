#include "runner/explore/player.hpp"

namespace faultdrill::explore {

Task<> Player::play(const Case& which, Id& intent) {
  for (int tries = 1;; ++tries) {
    const bool was_fresh = std::exchange(is_fresh_, false);
    const bool works = co_await play_once(which, intent);
    const size_t attempts = rig_.intents()[intent].attempts;
    const bool fell_short = which.falls_short_with(attempts);
    const bool may_be_cut_short = !works && which.is_one_call() && attempts <= which.steps();
    if (!works) co_await recover();
    if (fell_short && tries == kMostTries) restart_helps_ = false;
    if (tries == kMostTries || !(fell_short || (may_be_cut_short && !was_fresh))) co_return;
    if (fell_short && tries == kMostTries - 1 && restart_helps_) co_await restart();
  }
}

Task<> Player::restart() {
  PhasePlan phase{.name = "restart", .restart = true};
  co_await run_.run_phase(std::move(phase));
  is_fresh_ = true;
}

/// Whether the stack still works after it.
Task<bool> Player::play_once(const Case& which, Id& intent) {
  intent = rig_.recorder().history().all<IntentMade>().size() + 1;
  bool works = true;
  for (const Sequence& call : which.calls) {
    co_await make_call(which, call);
    if (!which.stagger) works = co_await still_works();
  }
  if (!which.stagger) co_return works;
  PhasePlan drain{.name = "drain", .drain = true};
  co_await run_.run_phase(std::move(drain));
  co_return co_await still_works();
}

Task<> Player::make_call(const Case& which, const Sequence& call) {
  // A check keeps one finding for each name.
  PhasePlan phase{.name = std::to_string(++phases_)};
  phase.script = script_of(call, subject_.faults);
  if (&call != &which.calls.front()) phase.wait = which.stagger.value_or(0s);
  phase.traffic.emplace().pinned = true;
  phase.traffic->background = which.stagger.has_value();
  co_await run_.run_phase(std::move(phase));
}

Task<bool> Player::still_works() {
  const History& history = rig_.recorder().history();
  const CallEnded& last = history.all<CallEnded>().back();
  co_await run_.release_held();
  // With no token, an attempt that comes late would be taken for the next call's.
  if (!rig_.intents()[history.all<IntentMade>().size()].recognised) {
    if (last.outcome == Outcome::no_answer) co_return false;
    if (last.outcome != Outcome::success || last.says_failure) co_await sleep_for(loop_, kQuietGap + 100ms);
  }
  const Driver::Result result = co_await rig_.healthy_call(*subject_.job.tool);
  co_return result.succeeded&& result.attempts > 0;
}

Task<> Player::recover() {
  // While idle time is skipped, a breaker closes sooner than a program starts.
  waiting_helps_ &= rig_.shares_clock();
  if (waiting_helps_) waiting_helps_ = co_await wait_out_breaker();
  if (!waiting_helps_) co_await restart();
  is_fresh_ = true;
}

/// False if the stack did not come back, or if that takes longer than starting it.
Task<bool> Player::wait_out_breaker() {
  const BreakerPromise breaker = subject_.tool().promises.breaker.value_or(BreakerPromise());
  const Duration open = breaker.open_for ? breaker.recovers_within() : kLongestUnpromisedOpen;
  const Time forgotten = loop_.now() + std::max(open, scaled(breaker.window.value_or(0s), 1.25));
  const Duration give_up = loop_.real_now() + start_cost_;
  for (Duration pause = 500ms; loop_.now() < forgotten; pause *= 3) {
    co_await sleep_until(loop_, std::min(forgotten, loop_.now() + pause));
    if (loop_.real_now() > give_up) co_return false;
  }
  for (int call = 0; call < breaker.closes_after + breaker.probes.value_or(0); ++call) {
    const bool works = co_await still_works();
    if (!works) co_return false;
  }
  co_return true;
}

}  // namespace faultdrill::explore
