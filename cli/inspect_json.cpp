#include "cli/inspect_json.hpp"

#include <nlohmann/json.hpp>

#include "runner/inspect/differences.hpp"
#include "runner/inspect/measured_promises.hpp"

namespace faultdrill {
namespace {

using namespace inspect;

template <typename Value>
Json json_of(const std::optional<Value>& value);

Json json_of(NamedEnum auto value) { return name_of(value); }

Json json_of(double number) {
  if (!std::isfinite(number)) return nullptr;
  return number == std::floor(number) ? Json(std::llround(number)) : Json(std::round(number * 1e4) / 1e4);
}

Json json_of(const Estimate& estimate) {
  return {{"value", estimate.seen ? json_of(estimate.value) : Json()},
          {"low", json_of(estimate.low)},
          {"high", json_of(estimate.high)},
          {"seen", estimate.seen}};
}

Json json_of(const Backoff& backoff) {
  Json waits = Json::array();
  for (const auto& [shortest, longest] : backoff.waits) waits.push_back({to_seconds(shortest), to_seconds(longest)});
  return {{"base_s", json_of(backoff.base)},
          {"growth", json_of(backoff.growth)},
          {"cap_s", json_of(backoff.cap)},
          {"jitter", json_of(backoff.jitter)},
          {"shortest_s", json_of(backoff.shortest)},
          {"first_is_immediate", backoff.first_is_immediate},
          {"calls", backoff.calls},
          {"waits_s", waits}};
}

Json json_of(const RetryAfterUse& use) {
  Json forms = Json::object();
  for (const auto& [form, heed] : use.forms) forms[std::string(name_of(form))] = name_of(heed);
  const bool has_cap = use.cap && use.cap->seen;
  return {{"forms", forms}, {"cap_s", json_of(use.cap)}, {"beyond_cap", has_cap ? json_of(use.beyond_cap) : Json()}};
}

Json json_of(const Timeout& timeout) {
  Json json = json_of(timeout.after);
  json["idle"] = timeout.is_idle ? Json(*timeout.is_idle) : Json();
  return json;
}

Json json_of(const Threshold& threshold) {
  return {{"rule", json_of(threshold.rule)},
          {"counts", json_of(threshold.counts)},
          {threshold.ratio ? "min_calls" : "opens_after", json_of(threshold.count)},
          {"ratio", json_of(threshold.ratio)},
          {"window_s", json_of(threshold.window)}};
}

Json json_of(const Breaker& breaker) {
  return {{"trips_on", breaker.trips_on},
          {"closed_after", breaker.closed_after},
          {"threshold", json_of(breaker.threshold)},
          {"open_for_s", json_of(breaker.open_for)},
          {"probes", json_of(breaker.probes)},
          {"closes_after", json_of(breaker.closes_after)},
          {"scope", json_of(breaker.scope)}};
}

Json json_of(const Limits& limits) {
  return {{"calls_in_a_row", limits.calls_in_a_row},
          {"rate_per_s", limits.rate ? json_of(limits.rate->per_second()) : Json()},
          {"burst", json_of(limits.burst)},
          {"concurrency", json_of(limits.concurrency)}};
}

template <typename Value>
Json json_of(const std::optional<Value>& value) {
  return value ? json_of(*value) : Json();
}

Json json_of(const ToolFindings& findings) {
  const Retries& retries = findings.retries;
  Json by_fault = Json::object();
  for (const auto& [fault, attempts] : retries.by_fault) by_fault[fault] = json_of(attempts);
  return {{"effect", json_of(findings.tool.effect)},
          {"promises", measured_promises({&findings, 1}).to_json()},
          {"attempts", json_of(retries.attempts)},
          {"attempts_by_fault", by_fault},
          {"backoff", json_of(retries.backoff)},
          {"retry_after", json_of(retries.retry_after)},
          {"header_timeout_s", json_of(retries.timeouts.headers)},
          {"body_timeout_s", json_of(retries.timeouts.body)},
          {"total_timeout_s", json_of(retries.timeouts.total)},
          {"idempotency_key", json_of(retries.key)},
          {"breaker", json_of(findings.breaker)},
          {"limits", json_of(findings.limits)}};
}

}  // namespace

std::string inspect_json(const Inspection& inspection, uint64_t seed, Duration elapsed) {
  Json tools = Json::object();
  for (const ToolFindings& each : inspection.tools) tools[each.tool.name] = json_of(each);
  Json differences = Json::array();
  for (const Difference& each : differences_in(inspection)) {
    differences.push_back(
        {{"promise", each.promise}, {"promised", each.promised}, {"measured", each.measured}, {"tools", each.tools}});
  }
  Json report{{"version", 1},
              {"seed", seed},
              {"state", json_of(inspection.end)},
              {"elapsed_s", to_seconds(elapsed)},
              {"simulated_s", to_seconds(inspection.simulated)},
              {"promises", measured_promises(inspection.tools).to_json()},
              {"tools", tools},
              {"differences", differences},
              {"notes", inspection.notes}};
  if (!inspection.real_time.empty()) report["real_time"] = inspection.real_time;
  return dump_json(report, 2) + "\n";
}

}  // namespace faultdrill
