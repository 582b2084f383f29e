#include "assertions/breaker_life.hpp"

#include <algorithm>
#include <map>
#include <queue>

namespace faultdrill {
namespace {

/// A stack may note a failure a moment after it has answered, or a moment before it hangs up.
constexpr Duration kBookkeeping = 20ms;

/// Leaves out rejections that a promised limit explains, since they say nothing about the breaker.
void drop_shed_calls(const Promises& promises, BreakerLife& life) {
  if (!promises.rate) return;
  std::vector<Time> arrivals;
  for (const Call* call : life.all) {
    for (const Attempt* attempt : call->attempts) arrivals.push_back(attempt->start());
  }
  std::ranges::sort(arrivals);
  const double at_once = promises.burst_assured();
  // When the limiter's bucket is full again.
  Time full_at{};
  auto next = arrivals.begin();
  std::erase_if(life.own, [&](const Call* call) {
    for (; next != arrivals.end() && *next <= call->start(); ++next)
      full_at = std::max(full_at, *next) + promises.rate->interval();
    return call->rejected() && full_at - call->start() > scaled(promises.rate->interval(), at_once - 1.1);
  });
}

/// Before the threshold, a rejection among open calls may be a concurrency limit's.
const Call* find_first_rejected(const BreakerLife& life) {
  Time may_open = kForever;
  for (const BreakerLife::Reading& reading : life.readings) may_open = std::min(may_open, reading.opening.earliest);
  const std::vector<size_t> in_flight = others_in_flight(life.own);
  for (size_t position = 0; position < life.own.size(); ++position) {
    const Call& call = *life.own[position];
    if (call.rejected() && !call.intent->is_guard() && (in_flight[position] == 0 || call.end() >= may_open))
      return &call;
  }
  return nullptr;
}

const Call* find_too_late(const Trial& trial, const BreakerPromise& promise, const BreakerLife& life, Time latest) {
  Time last_failure = latest;
  for (const Call* call : life.own) {
    if (call == life.first_rejected || latest == kForever) break;
    if (call->attempts.empty() || call->start() <= latest + kBookkeeping) continue;
    // The stack had shown that it knew, so lag excuses nothing; but after a long enough pause it may be a probe.
    const Time arrival = call->attempts.front()->start();
    if (arrival - last_failure + trial.lag(last_failure, arrival) / 2 < scaled(promise.open_for.value_or(1s), 0.9))
      return call;
    last_failure = std::max(last_failure, call->end());
  }
  return nullptr;
}

Time find_opened(const BreakerPromise& promise, const BreakerLife& life) {
  const bool any_holds = std::ranges::any_of(life.readings, &BreakerLife::Reading::holds);
  Time opened = life.first_rejected->start();
  for (const BreakerLife::Reading& reading : life.readings) {
    if (reading.holds() || !any_holds) opened = std::min(opened, reading.opening.earliest);
  }
  // The first backend's breaker may have been open for a while before the last one's.
  const bool has_several = backends_reached(life.own).size() > 1;
  for (const Call* call : life.up_to(*life.first_rejected)) {
    // Where each failure is remembered for a time, the breaker closes when the first is forgotten.
    if (promise.opens_after && promise.window && call->faulted()) return call->start();
    if (!call->attempts.empty() && !has_several) opened = std::max(opened, call->start());
  }
  return opened;
}

void read(const Trial& trial, const BreakerPromise& promise, BreakerLife& life) {
  for (const BreakerCounts counting : {BreakerCounts::calls, BreakerCounts::attempts}) {
    if (promise.counts != BreakerCounts::either && promise.counts != counting) continue;
    life.readings.push_back({promised_opening(trial.tool(), promise, counting, life.all)});
  }
  const Call* rejected = life.first_rejected = find_first_rejected(life);
  for (BreakerLife::Reading& reading : life.readings) {
    reading.too_early = rejected && rejected->end() + kBookkeeping + trial.lag(rejected->start(), rejected->end()) <
                                        reading.opening.earliest;
    reading.too_late = find_too_late(trial, promise, life, reading.opening.latest);
  }
  if (rejected) life.opened = find_opened(promise, life);
}

}  // namespace

Calls BreakerLife::up_to(const Call& last) const { return {own.begin(), std::ranges::find(own, &last) + 1}; }

std::vector<BreakerLife> breaker_lives(const Trial& trial, const BreakerPromise& promise) {
  std::map<size_t, BreakerLife> by_launch;
  for (const Call& call : trial.index().calls()) {
    BreakerLife& life = by_launch[call.intent->launch];
    life.all.push_back(&call);
    if (call.intent->tool == &trial.tool()) life.own.push_back(&call);
  }
  std::vector<BreakerLife> lives;
  for (auto& [launch, life] : by_launch) {
    drop_shed_calls(trial.promises(), life);
    if (std::ranges::all_of(life.own, [](const Call* call) { return call->intent->is_guard(); })) continue;
    read(trial, promise, life);
    lives.push_back(std::move(life));
  }
  return lives;
}

std::vector<size_t> others_in_flight(const Calls& calls) {
  std::vector<size_t> counts;
  std::priority_queue<Time, std::vector<Time>, std::greater<>> ends;
  for (const Call* call : calls) {
    while (!ends.empty() && ends.top() <= call->start()) ends.pop();
    counts.push_back(ends.size());
    if (!call->attempts.empty()) ends.push(call->end());
  }
  return counts;
}

}  // namespace faultdrill
