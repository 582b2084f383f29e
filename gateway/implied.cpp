#include "gateway/implied.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "common/config/document.hpp"
#include "common/net/waiting.hpp"
#include "gateway/cost.hpp"
#include "gateway/implied_breaker.hpp"

namespace faultdrill::gateway {
namespace {

Task<Result> failing(Loop& loop, std::string kind) {
  if (kind == "timeout") co_await sleep_for(loop, kForever);
  Result result{kind == "reset" ? Result::Kind::reset : Result::Kind::response};
  result.response.status = parse_number<int>(kind).value_or(0);
  co_return result;
}

/// Whether a first attempt that fails so is followed by another. Conditions and layers interact too freely to be
/// reasoned about, so the call is rehearsed, with no sockets and no real waiting.
bool is_retried(const std::vector<Layer>& layers, const Tool& tool, const std::string& kind) {
  Loop loop;
  loop.skip_idle_time([](Duration) {});
  int attempts = 0;
  const Next backend = [&](Job& /*job*/) { return failing(loop, ++attempts == 1 ? kind : "200"); };
  const Next pipeline = with_layers(backend, {loop, [](std::string_view) { return Filling(); }}, layers);
  HttpMessage request{.method = tool.route.method(), .target = std::string(tool.path())};
  Job job{.tool = tool, .request = std::move(request), .random = Random(0)};
  Task<Result> call = pipeline(job);
  loop.run(wait_for(loop, call, kLongestDuration));
  return attempts > 1;
}

std::vector<std::string> retried_failures(const std::vector<Layer>& layers, const Tool& tool) {
  std::vector<std::string> kinds = RetryOptions().on;
  std::erase_if(kinds, [&](const std::string& kind) { return !is_retried(layers, tool, kind); });
  return kinds;
}

/// Where some turns of the loop do not reach the same backend, the waits that it sees add up.
bool may_skip_turns(const Layer& layer, const Tool& tool) {
  const Policy& policy = layer.policy_for(tool);
  if (!policy.flow) return policy.rate_limit || policy.concurrency;
  return policy.flow->destinations.size() > 1 || policy.flow->destinations.front().breaker;
}

Json implied_backoff(const Cost::Retries& retries, bool has_longest) {
  constexpr int kWaitsSampled = 4;
  const Backoff& backoff = retries.backoff;
  const int last = retries.attempts - 1;
  // The check allows one immediate retry.
  const int first = backoff.first_fast ? std::min(2, last) : 1;
  Json promise{{"min", to_literal(std::min(backoff.shortest(first), backoff.shortest(last)))}};
  if (has_longest)
    promise["max"] = to_literal(std::min(kLongestDuration, std::max(backoff.longest(first), backoff.longest(last))));
  for (int retry = 1; retry <= std::min(last, kWaitsSampled); ++retry) {
    // A wait that is mostly at its cap does not show its jitter.
    const Duration typical = backoff.wait(retry, 0.8, 0.5);
    if (typical - backoff.shortest(retry) > 50ms && typical < backoff.most) promise["jitter"] = true;
  }
  return promise;
}

/// The limits that every call of the tool meets.
struct Limits {
  std::optional<RateLimiter::Options> rate;
  std::optional<int> concurrency;

  void add(RateLimiter::Options options, double factor) {
    options.rate.count *= factor;
    options.burst *= factor;
    // A quota of hours or days says little of how fast calls may come, so any shorter limit goes first.
    const auto rank = [](const Rate& each) { return std::pair(each.period > 5min, each.per_second()); };
    if (!rate || rank(options.rate) < rank(rate->rate)) rate = options;
  }

  void add(int most) { concurrency = std::min(most, concurrency.value_or(most)); }

  void add(const flow::Steps& steps, int instances) {
    const auto after_success = [](const Expression& fact) -> std::optional<Value> {
      if (fact.op == Expression::Op::responded) return true;
      return fact.op == Expression::Op::status ? std::optional<Value>(200.0) : std::nullopt;
    };
    for (const flow::Step& step : steps) {
      if (const auto* gate = std::get_if<flow::Gate>(&step.action)) add(gate->most * instances);
      if (const auto* repeat = std::get_if<flow::Repeat>(&step.action)) add(repeat->steps, instances);
      const auto* limit = std::get_if<flow::Limit>(&step.action);
      if (limit && (!limit->counts_if || evaluate(*limit->counts_if, after_success) == Value(true)))
        add(limit->rate, static_cast<double>(instances) / limit->weight);
    }
  }
};

void add_limits(Json& promises, const std::vector<Layer>& layers, const Tool& tool) {
  Limits limits;
  for (const Layer& layer : layers) {
    const Policy& policy = layer.policy_for(tool);
    if (policy.rate_limit) limits.add(*policy.rate_limit, layer.instances);
    if (policy.concurrency) limits.add(*policy.concurrency * layer.instances);
    if (policy.calls) limits.add(policy.calls->most * layer.instances);
    if (policy.flow) limits.add(steps_for(policy.flow->steps, tool.route.method()), layer.instances);
  }
  if (limits.concurrency) promises["concurrency"] = *limits.concurrency;
  if (!limits.rate) return;
  promises["rate"] = fmt::format("{}/{}", limits.rate->rate.count, to_literal(limits.rate->rate.period));
  if (limits.rate->kind == RateLimiter::Kind::bucket) promises["burst"] = std::ceil(limits.rate->burst);
}

void drop(Node& map, std::initializer_list<std::string_view> keys) {
  std::erase_if(map.items, [&](const Node& value) { return std::ranges::count(keys, value.key) > 0; });
}

}  // namespace

Implied implied_promises(const std::vector<Layer>& layers, const Tool& tool) {
  const Cost cost = cost_of(layers, tool);
  Implied implied;
  Json promises{{"attempts", std::max(1, cost.whole_attempts())}};
  if (cost.longest() > 0 && cost.longest() < kUnbounded)
    promises["deadline"] = to_literal(std::min(kLongestDuration / 4, from_seconds(cost.longest())));
  if (tool.effect == Effect::read) promises["retry_on"] = retried_failures(layers, tool);
  if (cost.retries.size() == 1) {
    const auto skips = [&](const Layer& layer) { return may_skip_turns(layer, tool); };
    promises["backoff"] = implied_backoff(cost.retries.front(), std::ranges::none_of(layers, skips));
  }
  if (Json breaker = implied_breaker(layers, tool, implied.gap); !breaker.is_null()) promises["breaker"] = breaker;
  add_limits(promises, layers, tool);
  implied.promises = parse_document("the policy's implied promises", dump_json(promises));
  return implied;
}

Node with_written(Node implied, const Node& written) {
  if (!written.is_map()) return implied;
  if (written.find("backoff")) drop(implied, {"backoff"});
  if (written.find("rate")) drop(implied, {"burst"});
  const Node* breaker = written.find("breaker");
  for (Node& value : implied.items) {
    if (!breaker || value.key != "breaker") continue;
    if (breaker->find("opens_after")) drop(value, {"ratio", "min_calls", "slow_ratio"});
    if (breaker->find("ratio")) drop(value, {"opens_after"});
  }
  return merged(std::move(implied), written);
}

}  // namespace faultdrill::gateway
