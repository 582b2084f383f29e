// The retry and circuit breaker policies of a hosted MCP gateway. Its console has no file, so these keys are its
// fields.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "gateway/importers/policy_file.hpp"
#include "gateway/importers/settings.hpp"

namespace faultdrill::gateway {
namespace {

const std::vector<std::string> kNonIdempotent{"POST", "PUT", "PATCH"};
const std::vector<std::string> kServerErrors{"500", "502", "503", "504"};

enum class Condition : uint8_t { server_error, connection_failure, timeout };
constexpr auto names_of(Condition /*tag*/) { return name_list("5xx", "connection_failure", "timeout"); }

/// The checked map of a switch that is on, or nothing. To write its key turns it on, unless it has `enabled: false`.
std::optional<Node> switched_on(const Node& map, std::string_view key, std::vector<std::string> keys) {
  const Node* given = map.find(key);
  if (!given || (given->is_scalar() && !read_flag(*given))) return std::nullopt;
  keys.emplace_back("enabled");
  if (given->is_map() || given->is_list()) allow_only(*given, keys);
  const Node* enabled = setting(*given, "enabled");
  return !enabled || read_flag(*enabled) ? std::optional(*given) : std::nullopt;
}

int integer_or(const Node& map, std::string_view key, int least, int most, int by_default) {
  return setting(map, key) ? read_integer(required(map, key), least, most) : by_default;
}

Duration duration_or(const Node& map, std::string_view key, Duration least, Duration most, Duration by_default) {
  return setting(map, key) ? read_duration_within(required(map, key), least, most) : by_default;
}

double threshold_or(const Node& trigger, int by_default) {
  Node percent =
      setting(trigger, "threshold") ? required(trigger, "threshold") : scalar_node(std::to_string(by_default));
  if (percent.text.ends_with('%')) percent.text.pop_back();
  return read_integer(percent, 1, 100) / 100.0;
}

RetryOptions retry_of(const Node& given, const std::vector<Tool>& tools, Layer& layer) {
  RetryOptions retry;
  retry.attempts = read_integer(required(given, "count"), 1, 5) + 1;
  retry.on.clear();
  for (const Condition condition : read_enums<Condition>(required(given, "conditions"))) {
    if (condition == Condition::server_error)
      retry.on.insert(retry.on.end(), kServerErrors.begin(), kServerErrors.end());
    if (condition != Condition::server_error)
      retry.on.emplace_back(condition == Condition::timeout ? "timeout" : "reset");
  }
  if (retry.on.empty()) required(given, "conditions").fail("choose at least one", "5xx, connection_failure or timeout");
  const Node* confirmed = setting(given, "idempotency_confirmed");
  if (!confirmed || !read_flag(*confirmed)) retry.except_methods = kNonIdempotent;
  for (const Tool& tool : tools) {
    if (std::ranges::count(retry.except_methods, tool.route.method()) == 0) continue;
    given.key_where.fail(
        fmt::format("the gateway refuses to retry {}, a {}, until its idempotency is confirmed", tool.name,
                    tool.route.method()),
        "add idempotency_confirmed: true if that is so, or list under \"tools\" only those that retry");
  }
  retry.backoff = {.first = 0s, .jitter = Backoff::Jitter::none};
  retry.retry_after.clear();
  retry.writes = RetryOptions::Writes::always;
  retry.polls_conflict = retry.repeats_cut_body = false;
  layer.assume("a retry comes at once, and Retry-After is not read (the docs name no wait)");
  return retry;
}

std::vector<std::string> trigger_statuses(const Node& trigger, Layer& layer) {
  constexpr size_t kMostCodes = 32;
  std::vector<std::string> kinds = kServerErrors;
  if (const Node* codes = setting(trigger, "status_codes")) {
    kinds.clear();
    for (const Node& code : codes->as_list()) kinds.push_back(std::to_string(read_integer(code, 400, 599)));
    if (kinds.empty() || kinds.size() > kMostCodes) codes->fail("list from 1 to 32 status codes");
  }
  if (std::ranges::count(kinds, "502") > 0) kinds.emplace_back("reset");
  if (std::ranges::count(kinds, "504") > 0) kinds.emplace_back("timeout");
  layer.assume("the breaker counts a lost connection as a 502 and a timeout as a 504");
  return kinds;
}

void add_triggers(BreakerOptions& breaker, const Node& given, Duration timeout, Layer& layer) {
  const auto errors =
      given.find("error_ratio") ? switched_on(given, "error_ratio", {"status_codes", "threshold"}) : Node();
  const auto slow = switched_on(given, "slow_call", {"max_response_time", "threshold"});
  if (!errors && !slow) given.key_where.fail("both triggers are off", "enable error_ratio or slow_call");
  breaker.trips_on = errors ? trigger_statuses(*errors, layer) : std::vector<std::string>();
  if (slow) {
    breaker.slow_call = duration_or(*slow, "max_response_time", 100ms, 60s, 3s);
    breaker.slow_ratio = threshold_or(*slow, 80);
    if (breaker.slow_call >= timeout)
      slow->key_where.fail("no call can be counted as slow", "make max_response_time less than timeout");
  }
  breaker.ratio = errors ? threshold_or(*errors, 50) : breaker.slow_ratio;
}

BreakerOptions breaker_of(const Node& given, const Policy& policy, Layer& layer) {
  BreakerOptions breaker;
  breaker.window = duration_or(given, "statistical_duration", 1s, 60s, 10s);
  breaker.min_calls = integer_or(given, "minimum_requests", 1, 100, 10);
  add_triggers(breaker, given, policy.attempt_timeout.value_or(kForever), layer);
  breaker.open_for = duration_or(given, "duration", 5s, 600s, 30s);
  breaker.probes = integer_or(given, "probes", 1, 10, 3);
  breaker.closes_after = integer_or(given, "success_threshold", 1, breaker.probes, 2);
  if (breaker.closes_after > breaker.probes)
    given.key_where.fail("one probe cannot make 2 successes", "add success_threshold: 1");
  breaker.renews_probes = false;
  breaker.scope = BreakerOptions::Scope::tool;
  const bool skips_retry = !setting(given, "skip_retry") || read_flag(required(given, "skip_retry"));
  if (!skips_retry) breaker.counts = BreakerOptions::Counts::calls;
  if (policy.retry) {
    layer.assume(skips_retry
                     ? "the breaker counts each attempt, retries included"
                     : "with skip_retry off, the breaker counts calls, and an admitted call makes all its retries");
  }
  return breaker;
}

Policy policy_of(const Node& given, const std::vector<Tool>& tools, Layer& layer) {
  Policy policy;
  policy.attempt_timeout = duration_or(given, "timeout", 1ms, 24h, 60s);
  if (!setting(given, "timeout") && !tools.empty())
    layer.assume("a request times out after 60 s (the docs give no default); timeout sets it");
  if (const auto retry = switched_on(given, "retry", {"count", "conditions", "idempotency_confirmed"}))
    policy.retry = retry_of(*retry, tools, layer);
  const auto breaker = switched_on(given, "circuit_breaker",
                                   {"statistical_duration", "minimum_requests", "error_ratio", "slow_call", "duration",
                                    "probes", "success_threshold", "skip_retry", "fallback"});
  if (breaker) policy.breaker = breaker_of(*breaker, policy, layer);
  policy.replies.emplace();
  if (const Node* fallback = breaker ? setting(*breaker, "fallback") : nullptr; fallback && fallback->text != "none") {
    allow_only(*fallback, {"json", "status"});
    const Node* json = setting(*fallback, "json");
    policy.replies->open_status = integer_or(*fallback, "status", 200, 599, json ? 200 : 503);
    if (json) policy.replies->open_body = dump_json(json->to_json());
  }
  policy.errors = Errors::plain;
  return policy;
}

bool is_mcp_gateway(const PolicyFile& file) {
  const Node& root = file.root;
  const auto retry_has = [&](std::string_view key) { return setting(root, {"retry", key}) != nullptr; };
  return root.find("circuit_breaker") || (root.find("tools") && !root.find("stack")) || retry_has("conditions") ||
         retry_has("enabled") || retry_has("idempotency_confirmed");
}

std::vector<Layer> translate_mcp_gateway(std::span<const PolicyFile> files, Surroundings& around) {
  const Node& root = files.front().root;
  allow_only(root, {"timeout", "retry", "circuit_breaker", "tools"});
  std::vector<std::string> names;
  for (const Tool& tool : around.tools) names.push_back(tool.name);
  Layer layer;
  std::vector<Tool> unlisted = around.tools;
  const Node* listed = setting(root, "tools");
  if (listed && !listed->is_map()) listed->fail("expected a map here, with each tool's name as a key");
  for (const Node& given : listed ? listed->items : std::vector<Node>()) {
    const auto tool = std::ranges::find(unlisted, given.key, &Tool::name);
    if (tool == unlisted.end())
      given.key_where.fail("there is no such tool",
                           names.empty() ? "name a stack file with -c" : suggestion(given.key, names));
    if (!given.is_null()) allow_only(given, {"timeout", "retry", "circuit_breaker"});
    layer.rules.emplace_back().tool = tool->name;
    layer.rules.back().policy = policy_of(given, {*tool}, layer);
    unlisted.erase(tool);
  }
  layer.policy = policy_of(root, unlisted, layer);
  return {layer};
}

}  // namespace

const Importer kMcpGateway{"MCP gateway", is_mcp_gateway, translate_mcp_gateway};

}  // namespace faultdrill::gateway
