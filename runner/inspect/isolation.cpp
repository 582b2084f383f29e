#include "runner/inspect/isolation.hpp"

namespace faultdrill::inspect {
namespace {

/// Healthy calls that keep the share of failures low, once a breaker has shown itself.
constexpr int kPadding = 12;
constexpr Duration kApart = 25ms;
constexpr Duration kEscortPause = 5ms;

}  // namespace

Task<SeenCall> Isolation::call(std::string steps) {
  const bool was_fresh = is_fresh_ || needs_restart_;
  SeenCall seen = (co_await try_calls(steps, 1, false)).front();
  if (seen.masked && !was_fresh) seen = (co_await try_calls(steps, 1, false)).front();
  if (seen.masked && lab_.most_at_once() > 1) {
    const SeenCall escorted = (co_await try_calls(steps, 1, true)).front();
    if (!escorted.masked || escorted.attempts.size() > seen.attempts.size()) seen = escorted;
  }
  if (seen.attempts.empty()) throw Error("a call did not reach the backend, although the one before it did");
  co_return seen;
}

Task<SeenCalls> Isolation::calls(std::string steps, int count) { co_return co_await try_calls(steps, count, false); }

Task<SeenCalls> Isolation::try_calls(const std::string& steps, int count, bool escorted) {
  if (std::exchange(needs_restart_, false)) {
    co_await lab_.afresh();
    co_await lab_.admits_all(kPadding);
  }
  is_fresh_ = false;
  co_await lab_.inject(steps);
  co_await lab_.turn();
  const Id mark = lab_.mark_now();
  Task<SeenCalls> watching = escorted ? lab_.watch(mark, escorted_call()) : lab_.burst(count, kApart);
  SeenCalls seen = co_await watching;
  if (escorted) seen.resize(1);

  const bool answered = std::ranges::all_of(seen, &SeenCall::answered);
  bool masked = std::ranges::any_of(seen, &SeenCall::rejected);
  if (answered && !masked) {
    const bool admitted = co_await lab_.admits();
    masked = !admitted;
  }
  has_breaker_ |= masked;
  needs_restart_ = masked || !answered;
  if (has_breaker_ && !needs_restart_ && count == 1) {
    const bool admitted = co_await lab_.admits_all(kPadding);
    needs_restart_ = !admitted;
  }
  for (SeenCall& each : seen) {
    each.masked = masked;
    if (!each.attempts.empty()) journal_.push_back(each);
  }
  co_return seen;
}

// Healthy calls between its attempts break up the run of failures that would open the breaker.
Task<> Isolation::escorted_call() {
  Loop& loop = lab_.loop();
  const Time start = loop.now();
  Task<Driver::Result> faulted = lab_.call();
  while (true) {
    co_await wait_for(loop, faulted, loop.now() + kEscortPause + (loop.now() - start) / 8);
    if (!faulted.running()) break;
    co_await lab_.admits();
  }
  faulted.result();
}

}  // namespace faultdrill::inspect
