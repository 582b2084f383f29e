#pragma once

#include "gateway/stages/breaker.hpp"
#include "gateway/stages/fallback.hpp"
#include "gateway/stages/feature_flag.hpp"
#include "gateway/stages/flow.hpp"
#include "gateway/stages/limits.hpp"
#include "gateway/stages/retry.hpp"

namespace faultdrill::gateway {

enum class Errors : uint8_t { degraded, vague, plain };
constexpr auto names_of(Errors /*tag*/) { return name_list("degraded", "vague", "plain"); }

/// The stages of a layer, from the outside in. A stage that it leaves out is not there.
struct Policy {
  std::optional<ReplyOptions> replies;
  std::optional<FeatureFlagOptions> feature_flag;
  FallbackOptions fallback;
  bool idempotency_key = false;
  std::optional<CallLimit> calls;
  std::optional<Duration> deadline;
  bool reconcile = false;
  std::optional<RetryOptions> retry;
  std::optional<BreakerOptions> breaker;
  std::optional<int> concurrency;
  std::optional<RateLimiter::Options> rate_limit;
  std::optional<Duration> attempt_timeout;
  std::optional<flow::Flow> flow;
  Errors errors{};
};

std::vector<Field> policy_fields();
Policy read_policy(const Node& node);

/// Wraps `next` in the policy's stages. `send` is a bare attempt, for lookups.
Next with_policy(Next next, const Context& context, const Policy& policy, Next send);

}  // namespace faultdrill::gateway
