#include "assertions/breaker_threshold.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace faultdrill {
namespace {

/// One thing that a breaker counts: a call, or an attempt.
struct Counted {
  Time start{};
  /// The stack knew the result no sooner than the first and no later than the second.
  Time known_from{};
  Time known_by{};
  bool is_own = false;
  bool may_count = false;
  bool must_count = false;
  bool slow = false;
};

/// Sorted times, to count those in a span.
struct Times {
  std::vector<Time> times;

  [[nodiscard]] double within(Duration before, Time now) const {
    return static_cast<double>(std::ranges::upper_bound(times, now) - std::ranges::upper_bound(times, now - before));
  }
};

template <typename Filter>
Times times_of(const std::vector<Counted>& all, Time Counted::* moment, Filter filter) {
  Times result;
  for (const Counted& each : all) {
    if (filter(each)) result.times.push_back(each.*moment);
  }
  std::ranges::sort(result.times);
  return result;
}

Counted count_of(const BreakerPromise& promise, const Attempt& last, Time start, Time known_by) {
  const Duration slow_call = promise.slow_call.value_or(kForever);
  const Duration took = last.settled() - last.start();
  const bool trips = std::ranges::count(promise.trips_on, last.failure_kind()) > 0;
  // A success may have come too late for a stack that was stalled. It then fails the call, or tries again.
  const bool was_taken = last.succeeded() && last.call->claims_success() && last.call->attempts.back() == &last;
  return {.start = start,
          .known_from = std::min(last.settled(), start + slow_call),
          .known_by = known_by,
          .may_count = !was_taken || known_by - start > scaled(slow_call, 0.9),
          .must_count = trips || took > scaled(slow_call, 1.1),
          .slow = !trips && took > slow_call};
}

std::vector<Counted> counted_in(const ToolInfo& tool, const BreakerPromise& promise, BreakerCounts counting,
                                const Calls& calls, std::optional<std::string_view> backend) {
  std::vector<Counted> all;
  for (const Call* call : calls) {
    Attempts attempts = call->attempts;
    if (backend) std::erase_if(attempts, [&](const Attempt* attempt) { return attempt->request->backend != *backend; });
    const size_t before = all.size();
    if (counting == BreakerCounts::calls && !attempts.empty())
      all.push_back(count_of(promise, *attempts.back(), call->start(), call->end()));
    for (size_t position = 0; counting == BreakerCounts::attempts && position < attempts.size(); ++position) {
      // The stack shows that it knows by its next move.
      const Attempt& attempt = *attempts[position];
      const Time next_move = position + 1 < attempts.size() ? attempts[position + 1]->start() : call->end();
      Counted& each =
          all.emplace_back(count_of(promise, attempt, attempt.start(), std::max(next_move, attempt.settled())));
      each.known_from = std::min(each.known_from, next_move);
    }
    for (size_t added = before; added < all.size(); ++added) all[added].is_own = call->intent->tool == &tool;
  }
  return all;
}

Time earliest_opening(const BreakerPromise& promise, std::vector<Counted> all) {
  std::ranges::sort(all, {}, &Counted::known_from);
  const Duration window = promise.window.value_or(kForever);
  const Times begun = times_of(all, &Counted::start, [](const Counted&) { return true; });
  const Times ended = times_of(all, &Counted::known_by, [](const Counted&) { return true; });
  const Times failed = times_of(all, &Counted::known_from, [](const Counted& each) { return each.may_count; });
  // With no window in time, it may be one of min_calls calls, which soon forgets its successes.
  const Times passed = times_of(all, &Counted::known_by,
                                [&](const Counted& each) { return each.is_own && !each.may_count && promise.window; });
  const double ratio = std::min(promise.ratio.value_or(1), promise.slow_ratio.value_or(1));
  int in_a_row = 0;
  for (const Counted& each : all) {
    const Time now = each.known_from;
    const double failures = failed.within(scaled(window, 1.25) + 1s, now);
    // A call may be counted when it begins or when it ends.
    const double volume = begun.within(kForever, now) - ended.within(2 * kForever, now - scaled(window, 1.25));
    if (each.may_count || each.is_own) in_a_row = each.may_count ? in_a_row + 1 : 0;
    const bool may_open = promise.ratio ? failures > 0 && volume >= promise.min_calls.value_or(1) &&
                                              failures >= ratio * (failures + passed.within(window / 2, now)) - 1e-9
                                        : (promise.window ? failures : in_a_row) >= promise.opens_after.value_or(1);
    if (may_open) return now;
  }
  return kForever;
}

Time latest_opening(const BreakerPromise& promise, std::vector<Counted> all) {
  constexpr int kLargestUsualMinimum = 100;
  constexpr double kHighestUsualSlowRatio = 0.85;
  std::ranges::sort(all, {}, &Counted::known_by);
  const Duration window = promise.window.value_or(kForever);
  const Times begun = times_of(all, &Counted::start, [](const Counted&) { return true; });
  const Times ended = times_of(all, &Counted::known_by, [](const Counted&) { return true; });
  const Times own = times_of(all, &Counted::known_by, [](const Counted& each) { return each.is_own; });
  const Times failed =
      times_of(all, &Counted::known_by, [](const Counted& each) { return each.is_own && each.must_count; });
  const Times others =
      times_of(all, &Counted::known_by, [](const Counted& each) { return !(each.is_own && each.must_count); });
  int in_a_row = 0;
  for (const Counted& each : all) {
    const Time now = each.known_by;
    in_a_row = each.is_own && each.must_count ? in_a_row + 1 : 0;
    if (in_a_row == 0) continue;
    const double failures = failed.within(scaled(window, 0.8), now);
    if (promise.opens_after && std::min<double>(in_a_row, failures) >= *promise.opens_after) return now;
    if (!promise.ratio || own.within(scaled(window, 0.8), now) <= promise.min_calls.value_or(kLargestUsualMinimum))
      continue;
    const double in_flight = begun.within(kForever, now) - ended.within(kForever, now);
    const double rest = others.within(scaled(window, 1.25), now) + in_flight;
    const double ratio =
        each.slow ? promise.slow_ratio.value_or(std::max(*promise.ratio, kHighestUsualSlowRatio)) : *promise.ratio;
    if (rest == 0 || failures > (ratio + 0.01) * (failures + rest)) return now;
  }
  return kForever;
}

}  // namespace

Opening promised_opening(const ToolInfo& tool, const BreakerPromise& promise, BreakerCounts counting,
                         const Calls& calls) {
  const std::set<std::string_view> reached = backends_reached(calls);
  std::vector<std::optional<std::string_view>> scopes{std::nullopt};
  if (reached.size() > 1) scopes.insert(scopes.end(), reached.begin(), reached.end());
  Opening opening{.latest = Time()};
  for (const auto& backend : scopes) {
    const std::vector<Counted> all = counted_in(tool, promise, counting, calls, backend);
    opening = {std::min(opening.earliest, earliest_opening(promise, all)),
               std::max(opening.latest, latest_opening(promise, all))};
  }
  return opening;
}

std::set<std::string_view> backends_reached(const Calls& calls) {
  std::set<std::string_view> names;
  for (const Call* call : calls) {
    for (const Attempt* attempt : call->attempts) {
      if (attempt->faulted()) names.insert(attempt->request->backend);
    }
  }
  return names;
}

std::string describe_threshold(const BreakerPromise& promise) {
  const std::string noun = promise.counts == BreakerCounts::either  ? "failure"
                           : promise.counts == BreakerCounts::calls ? "failed call"
                                                                    : "failed attempt";
  const std::string span = promise.window ? " within " + describe(*promise.window) : "";
  if (promise.opens_after) return counted(*promise.opens_after, noun) + (promise.window ? span : " in a row");
  const std::string least = promise.min_calls ? fmt::format(" of at least {}", *promise.min_calls) : "";
  return fmt::format("{:.0f}% {}s{}{}", promise.ratio.value_or(0) * 100, noun, least, span);
}

}  // namespace faultdrill
