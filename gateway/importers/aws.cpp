// The throttling of an AWS API Gateway stage or usage plan, from CloudFormation, SAM or the CLI's output.
#include <fmt/format.h>

#include "common/base/pattern.hpp"
#include "gateway/importers/policy_file.hpp"
#include "gateway/importers/settings.hpp"

namespace faultdrill::gateway {
namespace {

using Bucket = RateLimiter::Options;
constexpr Bucket kAccountLimit{{10'000, 1s}, 5000};

enum class Period : uint8_t { day, week, month };
constexpr auto names_of(Period /*tag*/) { return name_list("DAY", "WEEK", "MONTH"); }

const Node* either(const Node& map, std::string_view key, std::string_view other) {
  return setting(map, key) ? setting(map, key) : setting(map, other);
}
const Node* rate_in(const Node& map) { return either(map, "ThrottlingRateLimit", "RateLimit"); }
const Node* burst_in(const Node& map) { return either(map, "ThrottlingBurstLimit", "BurstLimit"); }

bool is_stage(const Node& map) {
  return either(map, "DefaultRouteSettings", "RouteSettings") || setting(map, "MethodSettings") ||
         either(map, "ThrottlingRateLimit", "ThrottlingBurstLimit");
}

bool is_plan(const Node& map) {
  const Node* throttle = either(map, "Throttle", "ThrottleSettings");
  return (throttle && (rate_in(*throttle) || burst_in(*throttle))) || setting(map, {"Quota", "Period"});
}

/// `wider` fills in what the settings leave out. -1 is how the CLI shows that.
Bucket bucket_of(const Node& settings, Bucket wider) {
  for (const Node& value : settings.items) {
    const bool is_limit = &value == rate_in(settings) || &value == burst_in(settings);
    if (!is_limit && !value.is_null() &&
        (lower(value.key).starts_with("thrott") || lower(value.key).ends_with("limit")))
      value.key_where.fail(
          fmt::format("\"{}\" is not understood here", value.key),
          suggestion(value.key, {"ThrottlingRateLimit", "ThrottlingBurstLimit", "RateLimit", "BurstLimit"}));
    const double number = parse_number<double>(value.text).value_or(1);
    if (!is_limit || number == -1) continue;
    if (number == 0) value.fail("a limit of 0 rejects every request", "raise it, or remove it to take the account's");
    if (&value == burst_in(settings)) wider.burst = read_count(value);
    if (&value == rate_in(settings)) wider.rate.count = std::min(read_positive(value), 1e7);
  }
  return wider;
}

/// From `GET /pets/{id}`, `~1pets/GET` or a method setting's own keys. Nothing if it is the default for every route.
std::optional<RoutePattern> route_of(const Node& settings) {
  static const Pattern kGreedy(R"(\{[^{}]*\+\}$)");
  std::string key = settings.key;
  if (const Node* path = setting(settings, "ResourcePath"))
    key = path->text + "/" + required(settings, "HttpMethod").text;
  const size_t space = key.find(' ');
  const size_t slash = key.rfind('/');
  if (key == "$default") return std::nullopt;
  std::string method = space != std::string::npos ? key.substr(0, space) : key.substr(slash + 1);
  std::string path = space != std::string::npos ? key.substr(space + 1) : key.substr(0, slash);
  replace_all(path, "~1", "/");
  path = "/" + kGreedy.replace(path.substr(std::min(path.size(), path.find_first_not_of('/'))), "*");
  if (upper(method) == "ANY") method = "*";
  if (method == "*" && path == "/*" && space == std::string::npos) return std::nullopt;
  Node text = scalar_node(method + " " + path);
  text.where = settings.key.empty() ? settings.where : settings.key_where;
  return RoutePattern(text);
}

Policy throttled(const Bucket& bucket) {
  Policy policy;
  policy.rate_limit = bucket;
  policy.replies = {.timeout_status = 504, .connection_status = 504, .wait_header = ""};
  policy.errors = Errors::plain;
  return policy;
}

/// `by_route` are the settings of single routes, and perhaps of the default.
Layer layer_of(Bucket by_default, const std::vector<Node>& by_route) {
  for (const Node& settings : by_route) {
    if (!route_of(settings)) by_default = bucket_of(settings, by_default);
  }
  Layer layer;
  layer.policy = throttled(by_default);
  for (const Node& settings : by_route) {
    const std::optional<RoutePattern> route = route_of(settings);
    if (!route) continue;
    layer.rules.emplace_back().route = route;
    layer.rules.back().policy = throttled(bucket_of(settings, by_default));
  }
  std::ranges::stable_sort(layer.rules, std::greater(),
                           [](const Layer::Rule& rule) { return rule.route->specificity(); });
  layer.assume("the token bucket is exact, where AWS promises only its best effort; a 429 has no Retry-After");
  return layer;
}

void append_items(std::vector<Node>& all, const Node* more) {
  if (more) all.insert(all.end(), more->items.begin(), more->items.end());
}

Layer stage_layer(const Node& stage, const std::vector<Tool>& tools) {
  std::vector<Node> by_route;
  append_items(by_route, setting(stage, "RouteSettings"));
  append_items(by_route, setting(stage, "MethodSettings"));
  const Node* defaults = setting(stage, "DefaultRouteSettings");
  Layer layer = layer_of(bucket_of(defaults ? *defaults : stage, kAccountLimit), by_route);
  // A stage's default is a bucket for each route, not one for all.
  for (const Tool& tool : tools) {
    layer.rules.emplace_back().tool = tool.name;
    layer.rules.back().policy = layer.policy;
  }
  return layer;
}

void add_plan_layers(std::vector<Layer>& layers, const Node& plan) {
  std::vector<Node> stages;
  std::vector<Node> by_route;
  append_items(stages, setting(plan, "ApiStages"));
  for (const Node& stage : stages) append_items(by_route, setting(stage, "Throttle"));
  const Node* throttle = either(plan, "Throttle", "ThrottleSettings");
  layers.push_back(layer_of(throttle ? bucket_of(*throttle, kAccountLimit) : kAccountLimit, by_route));
  layers.back().assume("every call carries the same API key of the usage plan");
  if (const Node* quota = setting(plan, "Quota")) {
    const std::array<Duration, 3> periods{24h, 7 * 24h, 30 * 24h};
    const Rate rate{static_cast<double>(read_count(required(*quota, "Limit"))),
                    periods[static_cast<size_t>(read_enum<Period>(required(*quota, "Period")))]};
    layers.push_back(layer_of({rate, 1, RateLimiter::Kind::window}, {}));
    layers.back().assume("the quota starts unused, and its period slides");
  }
}

void add_timeout(Layer& layer, const Node& root) {
  const std::vector<Found> integrations =
      find_maps(root, [](const Node& map) { return setting(map, "TimeoutInMillis"); });
  Duration timeout = integrations.empty() ? 29s : 0s;
  for (const Found& each : integrations)
    timeout =
        std::max<Duration>(timeout, read_count(with_parameters(required(*each.node, "TimeoutInMillis"), root)) * 1ms);
  if (integrations.empty()) layer.assume("the integration times out after 29 s");
  if (integrations.size() > 1) layer.assume("every integration has the file's longest timeout, " + describe(timeout));
  layer.policy.attempt_timeout = timeout;
  for (Layer::Rule& rule : layer.rules) rule.policy.attempt_timeout = timeout;
}

bool is_aws(const PolicyFile& file) {
  return !find_maps(file.root, [](const Node& map) { return is_stage(map) || is_plan(map); }).empty();
}

std::vector<Layer> translate_aws(std::span<const PolicyFile> files, Surroundings& around) {
  const PolicyFile& file = files.front();
  const std::vector<Found> plans = find_maps(file.root, is_plan);
  const std::vector<Found> stages = find_maps(file.root, is_stage);
  const auto chosen = [&](const std::vector<Found>& all) {
    return with_parameters(*choose_one(all, all.size() > 1 ? file.option("section") : nullptr, "section").node,
                           file.root);
  };
  std::vector<Layer> layers;
  if (!plans.empty()) add_plan_layers(layers, chosen(plans));
  if (!stages.empty()) layers.push_back(stage_layer(chosen(stages), around.tools));
  add_timeout(layers.back(), file.root);
  return layers;
}

}  // namespace

const Importer kAwsApiGateway{"AWS API Gateway", is_aws, translate_aws, {"section"}};

}  // namespace faultdrill::gateway
