// The standard resilience handler of Microsoft.Extensions.Http.Resilience.
#include <fmt/format.h>

#include "common/base/pattern.hpp"
#include "gateway/importers/policy_file.hpp"
#include "gateway/importers/settings.hpp"

namespace faultdrill::gateway {
namespace {

constexpr int kMostCount = 100'000'000;
const std::vector<std::string> kStages{"RateLimiter", "TotalRequestTimeout", "Retry", "CircuitBreaker",
                                       "AttemptTimeout"};

enum class BackoffType : uint8_t { constant, linear, exponential };
constexpr auto names_of(BackoffType /*tag*/) { return name_list("Constant", "Linear", "Exponential"); }

/// Other formats have a `retry` too, in lower case and with other keys.
bool is_section(const Node& map) {
  return std::ranges::any_of(kStages, [&](const std::string& stage) {
    const Node* value = setting(map, stage);
    if (!value || !value->is_map()) return false;
    return value->key != "retry" || setting(*value, "MaxRetryAttempts") || setting(*value, "Delay");
  });
}

/// `"Retry:Delay": x` is a short form of nested maps.
Node nested(Node map) {
  for (Node& value : map.items) value = nested(std::move(value));
  const auto short_forms =
      std::ranges::stable_partition(map.items, [](const Node& value) { return !contains(value.key, ":"); });
  const std::vector<Node> moved(short_forms.begin(), short_forms.end());
  map.items.erase(short_forms.begin(), short_forms.end());
  for (Node value : moved) {
    for (int level = 0; level < 8 && contains(value.key, ":"); ++level) {
      const size_t colon = value.key.rfind(':');
      Node outer{.kind = Node::Kind::map,
                 .where = value.key_where,
                 .key = value.key.substr(0, colon),
                 .key_where = value.key_where};
      value.key.erase(0, colon + 1);
      outer.set(std::move(value));
      value = std::move(outer);
    }
    const Node* earlier = map.find(value.key);
    map.set(earlier ? merged(*earlier, value) : value);
  }
  return map;
}

Duration read_time_span(const Node& node) {
  static const Pattern kSpan(R"(^(?:(\d{1,3})\.)?([01]?\d|2[0-3]):([0-5]?\d)(?::([0-5]?\d(?:\.\d{1,7})?))?$)");
  const std::vector<std::string> parts = kSpan.search(trim(read_text(node)));
  if (parts.empty()) {
    node.fail(fmt::format("\"{}\" is not a TimeSpan of hours, minutes and seconds", node.text),
              "write it as in \"00:00:02.500\"; to .NET a bare number means days");
  }
  const auto part = [&](size_t place) { return parse_number<double>(parts[place]).value_or(0); };
  return from_seconds(((part(1) * 24 + part(2)) * 60 + part(3)) * 60 + part(4));
}

Duration span_or(const Node& map, std::string_view key, Duration least, Duration by_default) {
  const Node* value = setting(map, key);
  return value ? read_duration_within(*value, least, 24h, read_time_span) : by_default;
}

int count_or(const Node& map, std::string_view key, int least, int by_default) {
  const Node* value = setting(map, key);
  return value ? read_integer(*value, least, kMostCount) : by_default;
}

bool flag_or_true(const Node& map, std::string_view key) { return !setting(map, key) || read_flag(required(map, key)); }

/// The checked map under that key, or an empty one.
Node part_of(const Node& section, std::string_view key, std::vector<std::string> keys) {
  const Node* part = setting(section, key);
  keys.emplace_back("Name");
  if (part) allow_only(*part, keys);
  return part ? *part : Node{.where = section.where};
}

std::vector<std::string> handled_failures() {
  std::vector<std::string> kinds = status_range(500, 599);
  kinds.insert(kinds.end(), {"408", "429", "reset", "timeout"});
  return kinds;
}

Backoff backoff_of(const Node& retry) {
  BackoffType type = BackoffType::exponential;
  if (const Node* given = setting(retry, "BackoffType"))
    type = parse_number<int>(given->text) ? static_cast<BackoffType>(read_integer(*given, 0, 2))
                                          : read_enum<BackoffType>(*given);
  const Duration delay = span_or(retry, "Delay", 0s, 2s);
  const bool is_exponential = type == BackoffType::exponential;
  const auto jitter = is_exponential ? Backoff::Jitter::decorrelated : Backoff::Jitter::quarter;
  return {.first = delay,
          .growth = is_exponential ? 2.0 : 1.0,
          .step = type == BackoffType::linear ? delay : 0s,
          .most = span_or(retry, "MaxDelay", 0s, kForever),
          .jitter = flag_or_true(retry, "UseJitter") ? jitter : Backoff::Jitter::none};
}

RetryOptions retry_of(const Node& section, bool repeats_unsafe_methods) {
  const Node given =
      part_of(section, "Retry",
              {"MaxRetryAttempts", "BackoffType", "Delay", "MaxDelay", "UseJitter", "ShouldRetryAfterHeader"});
  RetryOptions retry;
  retry.attempts = count_or(given, "MaxRetryAttempts", 1, 3) + 1;
  retry.on = handled_failures();
  retry.backoff = backoff_of(given);
  retry.retry_after = {RetryAfterForm::seconds, RetryAfterForm::date};
  if (!flag_or_true(given, "ShouldRetryAfterHeader")) retry.retry_after.clear();
  retry.stated_wait_wins = true;
  retry.writes = RetryOptions::Writes::always;
  if (!repeats_unsafe_methods) retry.except_methods = {"POST", "PUT", "PATCH", "DELETE", "CONNECT"};
  retry.polls_conflict = retry.gives_up_early = false;
  return retry;
}

BreakerOptions breaker_of(const Node& section, Duration attempt_timeout) {
  const Node given =
      part_of(section, "CircuitBreaker", {"FailureRatio", "MinimumThroughput", "SamplingDuration", "BreakDuration"});
  BreakerOptions breaker;
  breaker.ratio = setting(given, "FailureRatio") ? read_ratio(required(given, "FailureRatio")) : 0.1;
  breaker.min_calls = count_or(given, "MinimumThroughput", 2, 100);
  breaker.window = span_or(given, "SamplingDuration", 500ms, 30s);
  breaker.open_for = span_or(given, "BreakDuration", 500ms, 5s);
  breaker.trips_on = handled_failures();
  breaker.buckets = 10;
  breaker.opens_on_success = breaker.counts_deadline = false;
  if (breaker.window < 2 * attempt_timeout) {
    given.fail("CircuitBreaker:SamplingDuration is less than twice AttemptTimeout:Timeout, so .NET would not start",
               "raise it to at least " + describe(2 * attempt_timeout));
  }
  return breaker;
}

CallLimit limit_of(const Node& section) {
  const Node given = part_of(part_of(section, "RateLimiter", {"DefaultRateLimiterOptions"}),
                             "DefaultRateLimiterOptions", {"PermitLimit", "QueueLimit", "QueueProcessingOrder"});
  const CallLimit limit{count_or(given, "PermitLimit", 1, 1000), count_or(given, "QueueLimit", 0, 0)};
  const Node* order = setting(given, "QueueProcessingOrder");
  if (order && limit.queue > 0 && !equal_ignoring_case(order->text, "OldestFirst"))
    order->fail("only a queue that serves the oldest call first is modelled", "write OldestFirst");
  return limit;
}

Policy policy_of(const Node& section, bool repeats_unsafe_methods) {
  const Node total = part_of(section, "TotalRequestTimeout", {"Timeout"});
  const Node attempt = part_of(section, "AttemptTimeout", {"Timeout"});
  const Duration attempt_timeout = span_or(attempt, "Timeout", 10ms, 10s);
  Policy policy;
  policy.attempt_timeout = attempt_timeout;
  policy.deadline = span_or(total, "Timeout", 10ms, 30s);
  if (policy.attempt_timeout > policy.deadline)
    attempt.fail("AttemptTimeout is longer than TotalRequestTimeout, so .NET would not start", "raise the total");
  policy.calls = limit_of(section);
  policy.retry = retry_of(section, repeats_unsafe_methods);
  policy.breaker = breaker_of(section, attempt_timeout);
  policy.replies.emplace();
  policy.errors = Errors::plain;
  return policy;
}

bool is_dotnet(const PolicyFile& file) {
  return file.path == kDotnetDefaults || (file.root.is_map() && !find_maps(nested(file.root), is_section).empty());
}

std::vector<Layer> translate_dotnet(std::span<const PolicyFile> files, Surroundings& /*around*/) {
  const PolicyFile& file = files.front();
  const Node root = nested(file.root);
  Layer layer;
  Node section;
  if (root.is_map() || file.option("section")) {
    section = *choose_one(find_maps(root, is_section), file.option("section"), "section").node;
    allow_only(section, kStages);
  }
  const Node* unsafe_methods = file.option("unsafe_methods");
  layer.policy = policy_of(section, !unsafe_methods || read_flag(*unsafe_methods));
  if (!unsafe_methods)
    layer.assume("the code does not call DisableForUnsafeHttpMethods(); if it does, set unsafe_methods: false");
  layer.assume(
      "the timeouts cover the body; an HttpClient that reads it after the handler returns needs its own limit");
  layer.assume("exceptions reach the caller as 504 (timeout), 502 (connection), 503 (open circuit) or 429 (limiter)");
  return {layer};
}

}  // namespace

const Importer kDotnetHandler{
    ".NET standard resilience handler", is_dotnet, translate_dotnet, {"section", "unsafe_methods"}};

}  // namespace faultdrill::gateway
