#include "gateway/implied_breaker.hpp"

#include <nlohmann/json.hpp>

#include "gateway/cost.hpp"

namespace faultdrill::gateway {
namespace {

/// One for each backend that the policy can reach; empty where it has none.
std::vector<std::optional<BreakerOptions>> breakers_of(const Policy& policy) {
  if (!policy.flow) return {policy.breaker};
  std::vector<std::optional<BreakerOptions>> all;
  for (const Destination& each : policy.flow->destinations) {
    if (each.pool.empty()) all.push_back(each.breaker);
  }
  return all;
}

/// A few failures that must open it. Layers further in make something else of a timeout or a lost connection.
std::vector<std::string> tripping_failures(const BreakerOptions& breaker, bool is_innermost) {
  const auto trips = [&](const std::string& kind) { return std::ranges::count(breaker.trips_on, kind) > 0; };
  std::vector<std::string> kinds;
  if (!breaker.trips_on.empty()) kinds.push_back(trips("503") ? "503" : breaker.trips_on.front());
  for (const std::string kind : {"429", "reset", "timeout"}) {
    if (trips(kind) && kind != kinds.front() && (is_innermost || kind == "429")) kinds.push_back(kind);
  }
  // A breaker that counts only slow calls is opened by silence.
  if (kinds.empty()) kinds.emplace_back("timeout");
  return kinds;
}

void add_threshold(Json& promise, const BreakerOptions& breaker) {
  if (breaker.window) promise["window"] = to_literal(*breaker.window);
  if (!breaker.ratio) {
    promise["opens_after"] = breaker.opens_after;
    return;
  }
  promise["ratio"] = *breaker.ratio;
  promise["min_calls"] = breaker.min_calls;
  if (breaker.slow_call) promise["slow_call"] = to_literal(*breaker.slow_call);
  if (breaker.slow_ratio) promise["slow_ratio"] = *breaker.slow_ratio;
}

/// What it counts, as the checks call it. Between two retrying layers that is neither of the things that they see.
std::string counted_by(const BreakerOptions& breaker, std::span<const Layer> layers, size_t place, const Tool& tool) {
  const size_t inside = breaker.counts == BreakerOptions::Counts::attempts ? place + 1 : place;
  if (cost_of(layers.subspan(inside), tool).attempts <= 1) return "attempts";
  return cost_of(layers.first(inside), tool).attempts <= 1 ? "calls" : "";
}

Json promise_of(const BreakerOptions& breaker, std::span<const Layer> layers, size_t place, const Tool& tool) {
  Json promise{{"open_for", to_literal(breaker.open_for)},
               {"counts", counted_by(breaker, layers, place, tool)},
               {"trips_on", tripping_failures(breaker, place + 1 == layers.size())}};
  add_threshold(promise, breaker);
  if (breaker.scope == BreakerOptions::Scope::tool) promise["scope"] = "tool";
  if (breaker.probes > 0 && !breaker.trips_on.empty()) {
    promise["probes"] = breaker.probes;
    promise["closes_after"] = breaker.closes_after;
  }
  return promise;
}

}  // namespace

Json implied_breaker(const std::vector<Layer>& layers, const Tool& tool, std::string& gap) {
  Json promise;
  for (size_t place = 0; place < layers.size(); ++place) {
    const auto breakers = breakers_of(layers[place].policy_for(tool));
    const auto is_shared = [&](const std::optional<BreakerOptions>& one) {
      return std::ranges::count(breakers, one) == std::ssize(breakers);
    };
    if (is_shared(std::nullopt)) continue;
    const BreakerOptions first = breakers.front().value_or(BreakerOptions());
    if (counted_by(first, layers, place, tool).empty()) gap = "it stands between two layers that retry";
    if (layers[place].instances > 1) gap = "its instances count apart";
    if (!is_shared(first)) gap = "the backends' breakers differ";
    if (!promise.is_null()) gap = "several layers have one";
    if (!gap.empty()) return nullptr;
    promise = promise_of(first, layers, place, tool);
  }
  return promise;
}

}  // namespace faultdrill::gateway
