#include "runner/inspect/limits.hpp"

namespace faultdrill::inspect {
namespace {

constexpr int kCallsInARow = 200;
constexpr int kRefillsTimed = 12;

Task<int> use_up_allowance(Lab& lab) {
  const Duration give_up = lab.loop().real_now() + kPatience;
  int admitted = 0;
  while (admitted < kCallsInARow && lab.loop().real_now() < give_up) {
    const bool passed = co_await lab.admits();
    if (!passed) break;
    ++admitted;
  }
  co_return admitted;
}

Task<> wait_for_room(Lab& lab) {
  const Time start = lab.loop().now();
  for (bool passed = false; !passed;) {
    const Duration waited = lab.loop().now() - start;
    if (waited > kHorizon) throw OutOfTime();
    co_await lab.rest_until(lab.loop().now() + std::max<Duration>(1ms, waited / 25));
    passed = co_await lab.admits();
  }
}

Rate rate_of(double calls, Duration span) {
  const double per_second = calls / to_seconds(span);
  const Duration period = per_second >= 1 ? 1s : 60s;
  const double count = per_second * to_seconds(period);
  return {roundest(0.97 * count, 1.05 * count), period};
}

/// A window gives its whole allowance back at once, and a bucket gives it back call by call.
Task<> measure_rate(Lab& lab, Limits& limits, Time first_call) {
  Loop& loop = lab.loop();
  const Duration used_up_in = loop.now() - first_call;
  const int allowance = limits.calls_in_a_row;
  co_await wait_for_room(lab);
  const Time refilled = loop.now();
  int admitted = co_await use_up_allowance(lab);
  if (allowance > 2 && admitted >= allowance / 2) {
    const double period = to_seconds(refilled - first_call);
    limits.rate = Rate{static_cast<double>(allowance), from_seconds(roundest(0.96 * period, period))};
    co_return;
  }
  const Duration give_up = loop.real_now() + kPatience;
  for (int refills = 0; refills < kRefillsTimed && (refills == 0 || loop.real_now() < give_up); ++refills) {
    co_await wait_for_room(lab);
    const int more = co_await use_up_allowance(lab);
    admitted += 1 + more;
  }
  const Rate rate = rate_of(admitted, loop.now() - refilled);
  limits.rate = rate;
  limits.burst = std::max(1, static_cast<int>(std::ceil(allowance - rate.per_second() * to_seconds(used_up_in))));
}

Task<> measure_concurrency(Lab& lab, Limits& limits) {
  int calls = lab.most_at_once();
  if (limits.rate) {
    calls = std::min(calls, limits.burst.value_or(limits.calls_in_a_row) - 1);
    const bool refilled = co_await lab.rest_until(lab.loop().now() + limits.rate->interval() * (calls + 2));
    if (!refilled) co_return;
  }
  if (calls < 2) co_return;
  co_await lab.inject("{delay: 300ms}");
  const SeenCalls seen = co_await lab.burst(calls);
  const auto admitted = static_cast<double>(calls - std::ranges::count_if(seen, &SeenCall::rejected));
  if (admitted > 0) limits.concurrency = admitted < calls ? exactly(admitted) : not_seen_within(calls);
}

}  // namespace

Task<> study_limits(Lab& lab, Limits& limits) {
  const Time first_call = lab.calls_since(lab.mark_of_start()).back().attempts.front().start;
  const int admitted = co_await use_up_allowance(lab);
  limits.calls_in_a_row = admitted + 1;
  if (lab.calls_since(lab.mark_of_start()).back().rejected()) co_await measure_rate(lab, limits, first_call);
  co_await measure_concurrency(lab, limits);
}

}  // namespace faultdrill::inspect
