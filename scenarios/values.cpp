#include "scenarios/values.hpp"

#include <fmt/format.h>

#include <cmath>

#include "common/config/template.hpp"

namespace faultdrill {
namespace {

using Facts = const ScenarioFacts&;

constexpr int kMostCalls = 2000;
/// How long to wait for a breaker that was not promised.
constexpr Duration kUnpromisedRecovery = 65s;

Node of(Duration duration) { return scalar_node(to_literal(std::min(duration, kLongestDuration))); }
Node of(double count) { return scalar_node(std::to_string(std::llround(std::ceil(count)))); }
Node of(const std::vector<std::string>& texts) {
  std::vector<Node> items;
  for (const std::string& text : texts) items.push_back(scalar_node(text));
  return list_node(std::move(items));
}

BreakerPromise breaker(Facts facts) { return facts.promises.breaker.value_or(BreakerPromise()); }
Duration open_for(Facts facts) { return breaker(facts).open_for.value_or(5s); }
Duration refresh(Facts facts) { return facts.promises.kill_switch.value_or(KillSwitchPromise()).refresh; }
Rate rate(Facts facts) { return facts.promises.rate.value_or(Rate()); }

std::optional<std::string> tripping_status(Facts facts) {
  const std::vector<std::string> kinds = breaker(facts).trips_on;
  if (std::ranges::count(kinds, "503") > 0) return "503";
  const auto found = std::ranges::find_if(kinds, [](const std::string& kind) { return is_digit(kind.front()); });
  return found == kinds.end() ? std::nullopt : std::optional(*found);
}

Duration retry_wait(Facts facts) {
  using std::chrono::seconds;
  // A date rounds up by as much as a second.
  const seconds inside_deadline =
      std::clamp<seconds>(std::chrono::floor<seconds>(facts.promises.deadline - 1s), 1s, 2s);
  return std::max(inside_deadline, std::chrono::ceil<seconds>(scaled(facts.own_wait, 1.25) + 300ms));
}

Node retry_after_forms(Facts facts) {
  std::vector<std::string> forms;
  for (const RetryAfterForm form : facts.promises.retry_after) forms.emplace_back(name_of(form));
  return of(forms);
}

double calls_to_open(Facts facts) {
  const BreakerPromise promise = breaker(facts);
  return promise.opens_after.value_or(promise.min_calls.value_or(facts.promises.breaker ? 100 : 1));
}

Duration trip_pause(Facts facts) {
  const Duration to_fill_window = scaled(breaker(facts).window.value_or(kForever), 1 / (4 * calls_to_open(facts)));
  return std::min({Duration(120ms), open_for(facts) / 10, to_fill_window, scaled(10s, 1 / calls_to_open(facts))});
}

/// Beyond the threshold by enough to outweigh the healthy calls before them, and to show that it was passed.
double enough_calls(Facts facts, double ratio) {
  const BreakerPromise promise = breaker(facts);
  const double needed = calls_to_open(facts);
  if (!facts.promises.breaker) return 3;
  if (!promise.ratio && !promise.window) return needed + 5;
  constexpr double kHealthyCalls = 10;
  const double to_outweigh = ratio < 0.95
                                 ? kHealthyCalls * ratio / (1 - ratio)
                                 : 1.5 * to_seconds(promise.window.value_or(0s)) / to_seconds(trip_pause(facts) + 1us);
  return std::min<double>(kMostCalls, 3 * needed + to_outweigh + 5);
}

double at_once(Facts facts, double wanted) {
  return std::max(1.0, std::min<double>(wanted, facts.promises.concurrency.value_or(kMostCalls)));
}

/// Slow failures made one at a time would leave a window before they filled it.
double trip_concurrency(Facts facts) {
  return breaker(facts).window ? at_once(facts, 2 * calls_to_open(facts) + 4) : 1;
}

Node map_of(std::initializer_list<std::pair<std::string, Node>> entries) {
  Node map;
  for (auto [key, value] : entries) {
    value.key = key;
    map.set(std::move(value));
  }
  return map;
}

Node trip_traffic(Facts facts, double ratio) {
  // Each backend may have a breaker of its own.
  return map_of({{"intents", of(enough_calls(facts, ratio) * static_cast<double>(facts.backends))},
                 {"concurrency", of(trip_concurrency(facts))},
                 {"pause", of(trip_pause(facts))},
                 {"until", scalar_node("rejected")},
                 {"in_a_row", of(2)}});
}

Node settling_traffic(Facts facts) {
  const BreakerPromise promise = breaker(facts);
  const double in_a_row = promise.closes_after + promise.probes.value_or(1) + 8;
  // A ratio may be reached only now, as successes fill the window; then the breaker is waited for once more.
  const Duration poll = promise.ratio ? promise.recovers_within() / 10 : 50ms;
  return map_of({{"intents", of(promise.ratio ? 2 * in_a_row + 12 : in_a_row)},
                 {"pause", of(50ms)},
                 {"poll", of(poll)},
                 {"until", scalar_node("succeeded")},
                 {"in_a_row", of(in_a_row)}});
}

Duration overload_time(Facts facts) {
  return std::clamp<Duration>(from_seconds(2 * facts.promises.burst_allowed() / rate(facts).per_second()), 2s, 10s);
}

Node overload_rate(Facts facts) {
  constexpr double kFastest = 5000;
  const double to_use_up_burst = (2 * facts.promises.burst_allowed() + 10) / to_seconds(overload_time(facts));
  return scalar_node(fmt::format("{:.3f}/s", std::min(kFastest, 2 * rate(facts).per_second() + to_use_up_burst)));
}

constexpr auto kValues = std::to_array<ScenarioValue>({
    {"attempts", "The promised attempts.", [](Facts facts) { return of(facts.promises.attempts); }},
    {"deadline", "The promised deadline.", [](Facts facts) { return of(facts.promises.deadline); }},
    {"past_deadline", "Longer than the driver waits for an answer.",
     [](Facts facts) { return of(2 * facts.promises.deadline + 5s); }},
    {"retry_on", "The promised list.", [](Facts facts) { return of(facts.promises.retry_on); }},
    {"retry_after", "The promised forms.", retry_after_forms},
    {"retry_wait", "Longer than the backoff seen so far, and if possible inside the deadline.",
     [](Facts facts) { return of(retry_wait(facts)); }},
    {"sampling_time", "How long to measure waits for; longer if growth or jitter is promised.",
     [](Facts facts) { return of(facts.promises.backoff.growth || facts.promises.backoff.jitter ? 20s : 5s); }},
    {"few_at_once", "A small burst, within the promised concurrency.",
     [](Facts facts) { return of(at_once(facts, 4)); }},
    {"brief", "Long enough for calls to overlap, and not a slow call.",
     [](Facts facts) { return of(std::min<Duration>(100ms, breaker(facts).slow_call.value_or(kForever) / 3)); }},
    {"poll", "A pause between calls that wait for a breaker.", [](Facts facts) { return of(open_for(facts) / 20); }},
    {"recovery_time", "How long a breaker may take to let calls through again; 65s if open_for is not promised.",
     [](Facts facts) {
       return of(breaker(facts).open_for ? breaker(facts).recovers_within() + 500ms : kUnpromisedRecovery);
     }},
    {"recovery_calls", "Successes in a row after which it is taken to have recovered.",
     [](Facts facts) { return of(breaker(facts).ramp > 0s ? kMostCalls : 3); }},
    {"settle", "Traffic that goes on until it has passed the probes and shown lasting success.", settling_traffic},
    {"breaker.trips_on", "The promised list.", [](Facts facts) { return of(breaker(facts).trips_on); }},
    {"breaker.failure", "A failure that opens it: 503 if that does.",
     [](Facts facts) { return scalar_node(tripping_status(facts).value_or(breaker(facts).trips_on.front())); }},
    {"breaker.status", "A status that opens it: 503 if that does, or if none is promised.",
     [](Facts facts) { return scalar_node(tripping_status(facts).value_or("503")); }},
    {"breaker.trip", "Traffic that goes on until it opens, or clearly has not.",
     [](Facts facts) { return trip_traffic(facts, breaker(facts).ratio.value_or(0)); }},
    {"breaker.slow_trip", "The same for slow calls.",
     [](Facts facts) { return trip_traffic(facts, breaker(facts).slow_ratio.value_or(0.87)); }},
    {"breaker.enough_calls", "More failing calls than it takes to open it; 3 if none is promised.",
     [](Facts facts) { return of(enough_calls(facts, breaker(facts).ratio.value_or(0))); }},
    {"breaker.pause", "A pause between those calls.", [](Facts facts) { return of(trip_pause(facts)); }},
    {"breaker.at_once", "How many of them may be open at once.",
     [](Facts facts) { return of(trip_concurrency(facts)); }},
    {"breaker.burst", "Enough overlapping calls to open it.",
     [](Facts facts) { return of(at_once(facts, calls_to_open(facts) + 3)); }},
    {"breaker.probe_burst", "More calls than it may let through while half open.",
     [](Facts facts) { return of(breaker(facts).probes.value_or(1) + 4); }},
    {"breaker.still_open", "Most of open_for.", [](Facts facts) { return of(scaled(open_for(facts), 0.9)); }},
    {"breaker.half_open", "A little more than open_for.",
     [](Facts facts) { return of(scaled(breaker(facts).open_for.value_or(0s), 1.02) + 1100ms); }},
    {"breaker.slow", "A little more than slow_call.",
     [](Facts facts) { return of(scaled(breaker(facts).slow_call.value_or(1s), 1.15) + 30ms); }},
    {"breaker.harmless_failures", "Failures in a row that leave it closed,",
     [](Facts facts) { return of(std::max(1, breaker(facts).opens_after.value_or(1) - 1)); }},
    {"breaker.harmless_successes", "if this many successes come between them.",
     [](Facts facts) { return of(std::min(50.0, 2 / std::max(0.01, breaker(facts).ratio.value_or(1)) - 1)); }},
    {"breaker.mixed_calls", "Enough calls of that mix to add up to the threshold.",
     [](Facts facts) { return of(std::min<double>(kMostCalls, 3 * calls_to_open(facts) + 6)); }},
    {"overload.rate", "Well above the promised rate and burst,", overload_rate},
    {"overload.time", "when kept up for this long.", [](Facts facts) { return of(overload_time(facts)); }},
    {"overload.over", "When a limiter must have room again.",
     [](Facts facts) { return of(scaled(rate(facts).period, 1.1) + 1s); }},
    {"overload.poll", "A pause between calls that wait for that.",
     [](Facts facts) { return of(rate(facts).period / 4); }},
    {"overload.concurrency", "Well above the promised concurrency.",
     [](Facts facts) { return of(2.0 * facts.promises.concurrency.value_or(1) + 4); }},
    {"switch.noticed", "A little more than the kill switch's refresh.",
     [](Facts facts) { return of(scaled(refresh(facts), 1.2) + 600ms); }},
    {"switch.poll", "A pause between calls that wait for that.",
     [](Facts facts) { return of(refresh(facts) / 10 + 20ms); }},
});

Node value_named(const std::string& name, const Location& where, Facts facts, const Node* each) {
  if (each && name == "each") return *each;
  const auto* found = std::ranges::find(kValues, name, &ScenarioValue::name);
  if (found != kValues.end()) return found->compute(facts);
  std::vector<std::string> names;
  for (const ScenarioValue& value : kValues) names.emplace_back(value.name);
  where.fail(fmt::format("unknown placeholder {{{{{}}}}}", name),
             name == "each" ? "add \"each\" to this phase" : suggestion(name, names));
}

}  // namespace

std::span<const ScenarioValue> scenario_values() { return kValues; }

Node with_values(Node node, const ScenarioFacts& facts, const Node* each) {
  if (node.key == "json" || node.key == "body" || node.key == "headers") return node;
  for (Node& item : node.items) item = with_values(std::move(item), facts, each);
  if (!node.is_scalar()) return node;
  if (const std::string name = sole_placeholder(node); !name.empty()) {
    Node value = value_named(name, node.where, facts, each);
    value.where = node.where;
    value.key = node.key;
    value.key_where = node.key_where;
    return value;
  }
  node.text = Template::text(node).render(
      [&](std::string_view name) { return Filling{value_named(std::string(name), node.where, facts, each).text}; });
  return node;
}

}  // namespace faultdrill
