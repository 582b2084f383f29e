// The retryPolicy of an action in an Azure Logic Apps workflow.
#include <fmt/format.h>

#include "gateway/importers/policy_file.hpp"
#include "gateway/importers/settings.hpp"

namespace faultdrill::gateway {
namespace {

enum class Type : uint8_t { standard, none, fixed, exponential };
constexpr auto names_of(Type /*tag*/) { return name_list("default", "none", "fixed", "exponential"); }

enum class Tier : uint8_t { consumption, standard };
constexpr auto names_of(Tier /*tag*/) { return name_list("consumption", "standard"); }

/// What differs between the kinds of workflow.
struct Mode {
  Duration least_interval = 5s;
  Duration most_interval = 24h;
  Duration default_maximum = 24h;
  Duration request_timeout = 120s;
};

Mode mode_of(const PolicyFile& file) {
  const Node* kind = setting(file.root, "kind");
  const std::string name = kind ? lower(kind->text) : "";
  if (name == "stateless") return {1s, 1min, 1h, 235s};
  const Node* tier = file.option("tier");
  const bool is_standard = tier ? read_enum<Tier>(*tier) == Tier::standard : name == "stateful";
  return is_standard ? Mode{5s, 24h, 1h, 235s} : Mode();
}

std::string type_of(const Node& map) { return setting(map, "type") ? lower(required(map, "type").text) : ""; }

const Node* retry_policy_of(const Node& action) {
  const Node* usual = setting(action, {"inputs", "retryPolicy"});
  // Alone, the key needs its type, since applications' own settings use it too.
  return usual || !setting(action, {"retryPolicy", "type"}) ? usual : action.find("retryPolicy");
}

bool makes_requests(const Node& map) {
  constexpr auto kTypes = name_list("http", "httpwebhook", "apiconnection", "apiconnectionwebhook", "apimanagement",
                                    "openapiconnection", "serviceprovider", "function", "workflow");
  const bool is_trigger = setting(map, "recurrence") || setting(map, "splitOn");
  return retry_policy_of(map) ||
         (setting(map, "inputs") && !is_trigger && std::ranges::count(kTypes, type_of(map)) > 0);
}

Backoff exponential(const Node& given, Duration interval, const Mode& mode, Layer& layer) {
  const auto bound = [&](std::string_view key, Duration by_default) {
    const Node* value = setting(given, key);
    return value ? read_duration_within(*value, mode.least_interval, mode.most_interval) : by_default;
  };
  const Backoff backoff{.first = interval,
                        .least = bound("minimumInterval", 5s),
                        .most = bound("maximumInterval", mode.default_maximum),
                        .jitter = Backoff::Jitter::band};
  if (backoff.least > backoff.most) given.fail("minimumInterval (PT5S by default) is above maximumInterval");
  const int count = read_count(required(given, "count"));
  if (backoff.least > interval || (count > 1 && backoff.shortest(count) == backoff.most))
    layer.assume("where a wait's range is empty, the wait is the minimumInterval or maximumInterval that empties it");
  return backoff;
}

std::optional<RetryOptions> retry_of(const Node* given, const Mode& mode, Layer& layer) {
  const Type type = given ? read_enum<Type>(required(*given, "type")) : Type::standard;
  if (given) allow_only(*given, {"type", "count", "interval", "minimumInterval", "maximumInterval"});
  if (type == Type::none) return std::nullopt;
  RetryOptions retry;
  retry.on = status_range(500, 599);
  retry.on.insert(retry.on.end(), {"408", "429", "reset", "timeout"});
  retry.retry_after.clear();
  retry.writes = RetryOptions::Writes::always;
  retry.polls_conflict = retry.gives_up_early = false;
  layer.assume("Retry-After is not read, and a lost connection is retried like a timeout (the docs do not say)");
  if (type == Type::standard) {
    retry.attempts = 5;
    retry.backoff = {.first = 7500ms, .least = 5s, .most = 45s, .jitter = Backoff::Jitter::band};
    layer.assume(
        "the default policy is the docs' prose (4 retries, 7.5 s growing, from 5 to 45 s), not their JSON "
        "example (7 s, up to 1 h); some connectors differ");
    return retry;
  }
  retry.attempts = read_integer(required(*given, "count"), 1, 90) + 1;
  const Duration interval = read_duration_within(required(*given, "interval"), mode.least_interval, mode.most_interval);
  retry.backoff = {.first = interval, .growth = 1, .most = interval, .jitter = Backoff::Jitter::none};
  if (type == Type::exponential) retry.backoff = exponential(*given, interval, mode, layer);
  return retry;
}

void require_no_loop(const Found& action, const PolicyFile& file, Layer& layer) {
  const std::vector<std::string> ignored =
      file.option("ignore") ? read_texts(*file.option("ignore")) : std::vector<std::string>();
  for (const Node* parent : action.parents) {
    if (type_of(*parent) != "until") continue;
    if (std::ranges::count(ignored, parent->key) == 0) {
      parent->key_where.fail(fmt::format("this loop repeats {}, and is not modelled", action.node->key),
                             fmt::format("to judge one turn of it, write {{file: FILE, ignore: [{}]}}", parent->key));
    }
    layer.ignored.push_back("the loop " + parent->key);
  }
}

Policy policy_of(const Found& found, const PolicyFile& file, Layer& layer) {
  require_no_loop(found, file, layer);
  const Node action = with_parameters(*found.node, file.root);
  const Node* inputs = setting(action, "inputs");
  if (const Node* misplaced = setting(action, "retryPolicy"); misplaced && inputs)
    misplaced->key_where.fail("retryPolicy is not read here", "move it into \"inputs\"");
  for (const Node& value : inputs ? inputs->items : std::vector<Node>()) {
    if (lower(value.key).starts_with("retr") && lower(value.key) != "retrypolicy")
      value.key_where.fail(fmt::format("\"{}\" is not understood here", value.key), "did you mean \"retryPolicy\"?");
  }
  const Mode mode = mode_of(file);
  Policy policy;
  policy.retry = retry_of(retry_policy_of(action), mode, layer);
  const Node* timeout = setting(action, {"runtimeConfiguration", "requestOptions", "timeout"});
  policy.attempt_timeout = timeout ? read_positive_duration(*timeout) : mode.request_timeout;
  if (!timeout)
    layer.assume(fmt::format("a request times out after the platform's {}", describe(mode.request_timeout)));
  if (const Node* limit = setting(action, {"limit", "timeout"})) {
    policy.deadline = read_positive_duration(*limit);
    layer.assume("limit.timeout ends the action, whichever attempt is open");
  }
  policy.replies.emplace();
  policy.errors = Errors::plain;
  return policy;
}

bool is_logic_apps(const PolicyFile& file) { return !find_maps(file.root, makes_requests).empty(); }

std::vector<Layer> translate_logic_apps(std::span<const PolicyFile> files, Surroundings& around) {
  const PolicyFile& file = files.front();
  const std::vector<Found> actions = find_maps(file.root, makes_requests);
  const auto namesake = [&](const Tool& tool) {
    return std::ranges::find_if(actions,
                                [&](const Found& each) { return equal_ignoring_case(each.node->key, tool.name); });
  };
  const auto has_namesake = [&](const Tool& tool) { return namesake(tool) != actions.end(); };
  Layer layer;
  if (file.option("action") || around.tools.empty() || !std::ranges::all_of(around.tools, has_namesake)) {
    layer.policy = policy_of(choose_one(actions, file.option("action"), "action"), file, layer);
    return {layer};
  }
  for (const Tool& tool : around.tools) {
    layer.rules.emplace_back().tool = tool.name;
    layer.rules.back().policy = policy_of(*namesake(tool), file, layer);
  }
  layer.policy.errors = Errors::plain;
  return {layer};
}

}  // namespace

const Importer kLogicApps{"Azure Logic Apps", is_logic_apps, translate_logic_apps, {"action", "tier", "ignore"}};

}  // namespace faultdrill::gateway
