#pragma once

#include "gateway/stages/breaker.hpp"
#include "gateway/stages/fallback.hpp"
#include "gateway/stages/feature_flag.hpp"
#include "gateway/stages/retry.hpp"

namespace faultdrill::gateway {

enum class Errors : uint8_t { degraded, vague };
constexpr auto names_of(Errors /*tag*/) { return name_list("degraded", "vague"); }

/// One layer of the gateway. A stage that it leaves out is not there.
struct Policy {
  std::optional<FeatureFlagOptions> feature_flag;
  FallbackOptions fallback;
  bool idempotency_key = false;
  std::optional<Duration> deadline;
  bool reconcile = false;
  std::optional<RetryOptions> retry;
  std::optional<BreakerOptions> breaker;
  std::optional<int> concurrency;
  std::optional<RateLimiter::Options> rate_limit;
  std::optional<Duration> attempt_timeout;
  Errors errors{};
};

extern const FieldTable kPolicyFields;
Policy read_policy(const Node& node);

/// Wraps `next` in the policy's stages. `send` is a bare attempt, for lookups.
Next with_policy(Next next, const Context& context, const Policy& policy, Next send);

}  // namespace faultdrill::gateway
