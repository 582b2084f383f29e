#include "runner/inspect/breaker_promise.hpp"

#include "runner/inspect/promise_nodes.hpp"

namespace faultdrill::inspect {
namespace {

void put_threshold(Node& promise, const Threshold& threshold) {
  const auto& window = threshold.window;
  if (threshold.ratio) {
    put(promise, "ratio", number(threshold.ratio->value));
    put(promise, "min_calls", number(threshold.count.high));
  } else if (is_exact(threshold.count) || threshold.counts == BreakerCounts::either) {
    put(promise, "opens_after", number(threshold.count.value));
  }
  // With no window, opens_after would mean failures in a row.
  if (window && (is_close(*window) || !threshold.ratio))
    put(promise, "window", time_of(is_close(*window) ? window->value : roundest(window->low, 1.2 * window->low)));
  if (threshold.counts != BreakerCounts::either) put(promise, "counts", word(name_of(threshold.counts)));
}

Node breaker_of(const Breaker& breaker) {
  Node promise = new_map();
  if (breaker.trips_on.empty()) return promise;
  if (breaker.threshold) put_threshold(promise, *breaker.threshold);
  if (breaker.open_for && is_close(*breaker.open_for)) put(promise, "open_for", time_of(breaker.open_for->value));
  if (is_exact(breaker.probes)) put(promise, "probes", number(breaker.probes->value));
  if (is_exact(breaker.closes_after)) put(promise, "closes_after", number(breaker.closes_after->value));
  std::vector<std::string> faults = breaker.trips_on;
  // As with retries, a breaker that counts callers' errors is not something to promise.
  std::erase(faults, "400");
  put(promise, "trips_on", words(faults));
  if (breaker.scope) put(promise, "scope", word(name_of(*breaker.scope)));
  return promise;
}

/// Whether one promise can stand for both.
bool are_alike(const Breaker& one, const Breaker& other) {
  const auto agree = [](const std::optional<Estimate>& first, const std::optional<Estimate>& second) {
    return !first || !second || first->overlaps(*second);
  };
  if (one.trips_on.empty() || other.trips_on.empty() || !one.threshold || !other.threshold)
    return one.trips_on.empty() == other.trips_on.empty();
  const Threshold& first = *one.threshold;
  const Threshold& second = *other.threshold;
  return first.rule == second.rule && agree(first.count, second.count) && agree(first.ratio, second.ratio) &&
         agree(first.window, second.window) && agree(one.open_for, other.open_for) && agree(one.probes, other.probes) &&
         agree(one.closes_after, other.closes_after);
}

}  // namespace

Node breaker_promise(std::span<const ToolFindings> tools) {
  Breaker common = tools.front().breaker;
  for (const ToolFindings& each : tools) {
    if (!are_alike(common, each.breaker)) return new_map();
    std::erase_if(common.trips_on,
                  [&](const std::string& fault) { return std::ranges::count(each.breaker.trips_on, fault) == 0; });
  }
  return breaker_of(common);
}

}  // namespace faultdrill::inspect
