#include <fmt/format.h>

#include "gateway/importers/apim/elements.hpp"
#include "gateway/importers/settings.hpp"

namespace faultdrill::gateway::apim {
namespace {

Backoff backoff_of(const XmlElement& element, const Reading& reading) {
  const auto& [values, layer, tier] = reading;
  const std::optional<Duration> delta = values.seconds(element, "delta");
  const std::optional<Duration> most = values.seconds(element, "max-interval");
  Backoff backoff{.first = values.seconds(element, required(element.attributes, "interval").key).value_or(0s),
                  .growth = 1,
                  .step = delta.value_or(0s),
                  .most = kForever,
                  .jitter = Backoff::Jitter::none,
                  .first_fast = values.flag(element, "first-fast-retry", false)};
  if (delta && most) {
    backoff.step_growth = 2;
    backoff.most = *most;
    backoff.jitter = Backoff::Jitter::step;
    layer.assume(
        "exponential waits follow the docs' example, interval + (2^(n-1) - 1) x delta, which their formula "
        "contradicts");
  }
  if (most && !delta) layer.assume("max-interval without delta has no effect");
  if (backoff.first_fast && delta)
    layer.assume("first-fast-retry removes the first wait, and the later ones do not shift");
  return backoff;
}

std::string header_name(const XmlElement& element, std::string_view attribute, const Reading& reading,
                        std::string by_default = {}) {
  const std::optional<Node> name = reading.values.fixed(element, attribute);
  if (!name) return by_default;
  return read_header_name({.key = name->text, .key_where = name->where});
}

RateLimiter::Options rate_of(const XmlElement& element, const Reading& reading) {
  const bool is_quota = element.name.starts_with("quota");
  const int calls = read_count(reading.values.required_fixed(element, "calls"));
  const Duration period = 1s * read_integer(reading.values.required_fixed(element, "renewal-period"), is_quota ? 0 : 1,
                                            is_quota ? 365 * 86'400 : 300);
  const bool is_bucket = reading.tier == Tier::v2 && !is_quota;
  if (is_quota) {
    reading.layer.assume("the quota starts unused, and its period slides");
  } else {
    reading.layer.assume(
        is_bucket ? "the v2 token bucket holds calls tokens, and refills evenly over renewal-period"
                  : "the rate limit is an exact sliding window, as in the classic tiers (tier: v2 for a bucket)");
  }
  return {{static_cast<double>(calls), period == 0s ? kLongestDuration : period},
          static_cast<double>(calls),
          is_bucket ? RateLimiter::Kind::bucket : RateLimiter::Kind::window};
}

}  // namespace

flow::Repeat read_retry(const XmlElement& element, const Reading& reading) {
  allow_attributes(element, {"condition", "count", "interval", "delta", "max-interval", "first-fast-retry"});
  flow::Repeat repeat;
  repeat.condition = reading.values.condition(element, "condition");
  repeat.attempts = read_integer(reading.values.required_fixed(element, "count"), 1, 50) + 1;
  repeat.backoff = backoff_of(element, reading);
  reading.layer.assume("<retry> does not read Retry-After, and repeats any method that its condition allows");
  return repeat;
}

flow::Forward read_forward_request(const XmlElement& element, const Reading& reading) {
  allow_attributes(element, {"timeout", "timeout-ms", "continue-timeout", "http-version", "follow-redirects",
                             "buffer-request-body", "buffer-response", "fail-on-error-status-code"});
  const auto& [values, layer, tier] = reading;
  flow::Forward forward{.timeout = values.seconds(element, "timeout").value_or(300s),
                        .keeps_request_body = values.flag(element, "buffer-request-body", false),
                        .buffers_response = values.flag(element, "buffer-response", true),
                        .raises_status = values.flag(element, "fail-on-error-status-code", false)};
  if (const std::optional<Node> milliseconds = values.fixed(element, "timeout-ms")) {
    if (setting(element.attributes, "timeout"))
      milliseconds->key_where.fail("timeout and timeout-ms exclude each other", "keep one");
    forward.timeout = 1ms * read_integer(*milliseconds, 0, 86'400'000);
  }
  if (forward.timeout == 0s) element.where.fail("with a timeout of 0 no request can succeed", "raise it");
  if (forward.timeout > 240s)
    layer.assume(
        fmt::format("the header timeout of {} holds, although above 240 s the network may drop the connection first",
                    describe(forward.timeout)));
  if (values.flag(element, "follow-redirects", false))
    layer.assume("the backend sends no redirect; the model follows none");
  layer.assume("a timeout or a lost connection goes to <on-error>, past any <retry>, and reaches the caller as 500");
  return forward;
}

flow::Forward read_send_request(const XmlElement& element, const Reading& reading) {
  allow_attributes(element, {"mode", "response-variable-name", "timeout", "ignore-error"});
  reading.layer.assume("<send-request> is the tool's own request to its backend, whatever URL it sets");
  return {.timeout = reading.values.seconds(element, "timeout").value_or(60s),
          .times_body = true,
          .raises_failure = !reading.values.flag(element, "ignore-error", false)};
}

flow::Limit read_limit(const XmlElement& element, const Reading& reading) {
  allow_attributes(element,
                   {"calls", "renewal-period", "counter-key", "increment-condition", "increment-count",
                    "first-period-start", "retry-after-header-name", "retry-after-variable-name",
                    "remaining-calls-header-name", "remaining-calls-variable-name", "total-calls-header-name"});
  const auto& [values, layer, tier] = reading;
  if (!element.children.empty())
    element.children.front().where.fail("a limit for one API or operation is not modelled",
                                        hint_to_ignore(element.children.front()));
  const bool has_key = element.name.ends_with("-by-key");
  if (has_key && tier == Tier::consumption)
    element.where.fail(fmt::format("the Consumption tier has no <{}>", element.name));
  flow::Limit limit;
  limit.rate = rate_of(element, reading);
  const auto key = has_key ? values.if_understood(required(element.attributes, "counter-key")) : std::nullopt;
  limit.key = key.value_or(constant({}));
  if (!key) layer.assume("all calls come from one caller, and so share one counter");
  if (setting(element.attributes, "increment-condition"))
    limit.counts_if = values.condition(element, "increment-condition");
  if (const auto count = values.fixed(element, "increment-count")) limit.weight = read_integer(*count, 1, 10'000);
  if (element.name.starts_with("quota")) limit.status = 403;
  limit.wait_header = header_name(element, "retry-after-header-name", reading, limit.wait_header);
  limit.remaining_header = header_name(element, "remaining-calls-header-name", reading);
  limit.total_header = header_name(element, "total-calls-header-name", reading);
  return limit;
}

}  // namespace faultdrill::gateway::apim
