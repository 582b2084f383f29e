#include "gateway/importers/apim/backends.hpp"

#include <fmt/format.h>

#include "common/base/pattern.hpp"
#include "gateway/importers/settings.hpp"

namespace faultdrill::gateway::apim {
namespace {

bool has_type(const Node& map, std::string_view ending) {
  return setting(map, "type") && lower(required(map, "type").text).ends_with(ending);
}

bool is_properties(const Node& map) {
  return setting(map, {"circuitBreaker", "rules"}) || setting(map, {"pool", "services"}) ||
         (map.find("url") && map.find("protocol") && map.find("protocol")->text == "http");
}

bool is_backend(const Node& map) {
  const Node* properties = setting(map, "properties");
  if (has_type(map, "backends")) return true;
  return !setting(map, "apiVersion") && is_properties(properties ? *properties : map);
}

/// The last part of a name or an id. Of an ARM expression, that is its last text, parameter or variable.
std::string last_name(const Node& value, const Node& root, int depth = 0) {
  static const Pattern kLast(R"(((?:parameters|variables)\('[^']*'\))[)\s]*\]$|'([^']*)'[)\s]*\]$)");
  std::string text = read_text(value);
  if (const auto parts = text.starts_with('[') ? kLast.search(text) : std::vector<std::string>(); !parts.empty()) {
    const Node meant = with_parameters(scalar_node("[" + parts[1] + "]"), root);
    const bool is_known = !parts[1].empty() && meant.is_scalar() && !contains(meant.text, parts[1]) && depth < 8;
    text = is_known ? last_name(meant, root, depth + 1) : parts[1] + parts[2];
  }
  return text.substr(text.rfind('/') + 1);
}

std::vector<Backend::Member> read_pool(const Node& pool, const Node& root, Layer& layer) {
  constexpr size_t kMostMembers = 30;
  allow_only(pool, {"services", "sessionAffinity"});
  if (setting(pool, "sessionAffinity"))
    layer.assume("callers send no session cookie, so sessionAffinity has no effect");
  const Node& services = required(pool, "services");
  if (services.items.empty() || services.items.size() > kMostMembers)
    services.fail("a pool is a list of 1 to 30 services");
  std::vector<Backend::Member> members;
  for (const Node& service : services.items) {
    allow_only(service, {"id", "priority", "weight"});
    const auto number = [&](std::string_view key) {
      return setting(service, key) ? read_integer(required(service, key), 0, 100) : 1;
    };
    members.push_back({last_name(required(service, "id"), root), number("priority"), number("weight")});
  }
  return members;
}

std::vector<std::string> failures_of(const Node& condition, Layer& layer) {
  std::vector<std::string> kinds;
  const auto listed = [&](std::string_view key) {
    return setting(condition, key) ? required(condition, key).as_list() : std::vector<Node>();
  };
  for (const Node& range : listed("statusCodeRanges")) {
    allow_only(range, {"min", "max"});
    const int first = read_status(required(range, "min"));
    const int last = read_integer(required(range, "max"), first, 599);
    if (first < 400)
      range.fail("a breaker that counts statuses below 400 is not modelled", "start the range at 400 or above");
    std::ranges::move(status_range(first, last), std::back_inserter(kinds));
  }
  // Callers' own errors come last, so that the first is a fair example of an outage.
  std::ranges::stable_partition(kinds, [](const std::string& kind) { return kind.starts_with('5') || kind == "429"; });
  for (const Node& reason : listed("errorReasons")) {
    if (equal_ignoring_case(reason.text, "Timeout")) kinds.emplace_back("timeout");
    if (equal_ignoring_case(reason.text, "BackendConnectionFailure")) kinds.emplace_back("reset");
  }
  if (kinds.empty()) condition.fail("nothing here counts as a failure", "add statusCodeRanges");
  layer.assume(
      "the breaker counts a timeout or a lost connection only if errorReasons has Timeout or "
      "BackendConnectionFailure; other reasons have no effect");
  return kinds;
}

BreakerOptions read_rule(const Node& rule, Layer& layer) {
  allow_only(rule, {"name", "failureCondition", "tripDuration", "acceptRetryAfter"});
  const Node& condition = required(rule, "failureCondition");
  allow_only(condition, {"count", "percentage", "interval", "statusCodeRanges", "errorReasons"});
  BreakerOptions breaker;
  breaker.window = read_positive_duration(required(condition, "interval"));
  breaker.open_for = read_positive_duration(required(rule, "tripDuration"));
  breaker.trips_on = failures_of(condition, layer);
  breaker.probes = 0;
  breaker.opens_on_success = false;
  breaker.accept_retry_after = setting(rule, "acceptRetryAfter") && read_flag(required(rule, "acceptRetryAfter"));
  if (const Node* percentage = setting(condition, "percentage")) {
    breaker.ratio = read_integer(*percentage, 1, 100) / 100.0;
    breaker.min_calls = setting(condition, "count") ? read_count(required(condition, "count")) : 1;
    layer.assume(fmt::format("percentage applies from {} in the interval", counted(breaker.min_calls, "request")));
  } else {
    breaker.opens_after = read_count(required(condition, "count"));
  }
  layer.assume("the breaker's interval slides, it has no half-open state, and its 503 has no Retry-After");
  return breaker;
}

}  // namespace

bool holds_backends(const PolicyFile& file) { return !find_maps(file.root, is_backend).empty(); }

std::vector<Backend> read_backends(const PolicyFile& file, Layer& layer) {
  std::vector<Backend> backends;
  for (const Found& found : find_maps(file.root, is_backend)) {
    const Node resource = with_parameters(*found.node, file.root);
    if (const Node* loop = setting(resource, "copy"))
      loop->key_where.fail("a copy loop is not expanded", "list the deployed backends, as az rest prints them");
    Backend& backend = backends.emplace_back();
    const Node* name = setting(resource, setting(resource, "name") ? "name" : "id");
    backend.name = name ? last_name(*name, file.root) : resource.key;
    backend.is_named = !backend.name.empty() && backend.name != "properties";
    if (!backend.is_named) backend.name = file.path.stem();
    backend.properties = setting(resource, "properties") ? required(resource, "properties") : resource;
    if (const Node* pool = setting(backend.properties, "pool")) backend.pool = read_pool(*pool, file.root, layer);
  }
  return backends;
}

std::optional<BreakerOptions> breaker_of(const Backend& backend, Layer& layer) {
  for (const Node& value : backend.properties.items) {
    if (lower(value.key).starts_with("circuit") && lower(value.key) != "circuitbreaker")
      value.key_where.fail(fmt::format("\"{}\" is not understood here", value.key), "did you mean \"circuitBreaker\"?");
  }
  const Node* given = setting(backend.properties, "circuitBreaker");
  if (!given) return std::nullopt;
  allow_only(*given, {"rules"});
  const std::vector<Node> rules = setting(*given, "rules") ? required(*given, "rules").as_list() : std::vector<Node>();
  if (rules.size() > 1) rules[1].fail("a backend can have only one rule", "put all the status ranges in the first");
  if (!rules.empty() && !backend.pool.empty())
    given->key_where.fail("a pool has no breaker of its own", "put it on each member");
  return rules.empty() ? std::nullopt : std::optional(read_rule(rules.front(), layer));
}

}  // namespace faultdrill::gateway::apim
