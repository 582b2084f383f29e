#include "gateway/policy.hpp"

#include "gateway/stages/buffer.hpp"
#include "gateway/stages/idempotency.hpp"
#include "gateway/stages/reconcile.hpp"
#include "gateway/stages/timeout.hpp"

namespace faultdrill::gateway {

std::vector<Field> policy_fields() {
  return {
      {"feature_flag", kTable, "Turns the tools off and on.", &kFeatureFlagFields},
      {"fallback", kTable, "What to do when the backend fails. Default: report it unavailable.", &kFallbackFields},
      {"idempotency_key", kScalar, "true: send each write with a key that its retries share."},
      {"deadline", kScalar, "Longest call, retries included."},
      {"reconcile", kScalar, "true: after a write of unknown outcome, ask the tool's lookup route."},
      {"retry", kTable, "Retries, with backoff and Retry-After.", &kRetryFields},
      {"breaker", kTable, "A circuit breaker.", &kBreakerFields},
      {"concurrency", kScalar, "Most attempts open at one time."},
      {"rate_limit", kScalar | kTable, "Most attempts for each period.", &kRateLimitFields},
      {"attempt_timeout", kScalar, "Longest attempt, its body included."},
      {"errors", kScalar,
       "degraded (default) says not to retry and whether a write may have been applied; vague does not; plain gives "
       "the status and the body alone."},
  };
}

Policy read_policy(const Node& node) {
  static const FieldTable kFields{"a policy", policy_fields()};
  const Fields fields(node, kFields);
  Policy policy;
  fields.read("feature_flag", policy.feature_flag, read_feature_flag);
  fields.read("fallback", policy.fallback, read_fallback);
  fields.read("idempotency_key", policy.idempotency_key, read_flag);
  fields.read("deadline", policy.deadline, read_positive_duration);
  fields.read("reconcile", policy.reconcile, read_flag);
  fields.read("retry", policy.retry, read_retry);
  fields.read("breaker", policy.breaker, read_breaker);
  fields.read("concurrency", policy.concurrency, read_count);
  fields.read("rate_limit", policy.rate_limit, read_rate_limit);
  fields.read("attempt_timeout", policy.attempt_timeout, read_positive_duration);
  fields.read("errors", policy.errors, read_enum<Errors>);
  return policy;
}

// From the inside out.
Next with_policy(Next next, const Context& context, const Policy& policy, Next send) {
  const auto breaker_counts = [&](BreakerOptions::Counts counts) {
    return policy.breaker && policy.breaker->counts == counts;
  };
  next =
      policy.flow ? with_flow(next, context, *policy.flow, policy.replies.value_or(ReplyOptions())) : with_buffer(next);
  if (policy.attempt_timeout) {
    next = with_timeout(next, context, *policy.attempt_timeout);
    send = with_timeout(send, context, *policy.attempt_timeout);
  }
  if (policy.rate_limit) next = with_rate_limit(next, context, *policy.rate_limit);
  if (policy.concurrency) next = with_concurrency_limit(next, context, {*policy.concurrency});
  if (breaker_counts(BreakerOptions::Counts::attempts)) next = with_breaker(next, context, *policy.breaker);
  if (policy.retry) next = with_retry(next, context, *policy.retry);
  if (breaker_counts(BreakerOptions::Counts::calls)) next = with_breaker(next, context, *policy.breaker);
  if (policy.fallback.backend) next = with_failover(next, policy.fallback.backend->text);
  if (policy.reconcile) next = with_reconciliation(next, send);
  if (policy.deadline) next = with_timeout(next, context, *policy.deadline);
  if (policy.calls) next = with_concurrency_limit(next, context, *policy.calls);
  if (policy.idempotency_key) next = with_idempotency_key(next);
  if (policy.feature_flag) next = with_feature_flag(next, context, *policy.feature_flag);
  if (policy.fallback.stale || policy.fallback.json) next = with_stand_in(next, policy.fallback);
  if (policy.replies) next = with_replies(next, *policy.replies);
  return next;
}

}  // namespace faultdrill::gateway
