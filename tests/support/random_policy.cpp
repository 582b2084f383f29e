#include "tests/support/random_policy.hpp"

#include <fmt/format.h>

#include <cmath>

#include "common/base/text.hpp"
#include "tests/support/drill.hpp"

namespace faultdrill::test {

RandomPolicy::RandomPolicy(uint64_t seed) : random_(seed) {
  const int attempts = pick({1, 2, 3, 3, 4, 5, 6});
  counts["attempts"] = attempts;
  add_timeouts(attempts, add_retries(attempts));
  if (chance(0.8)) {
    add_breaker(attempts);
  } else {
    absent.emplace_back("breaker.threshold");
  }
  if (chance(0.15))
    policy_.push_back(fmt::format("rate_limit: {{rate: {}/s, burst: {}}}", pick({50, 100}), pick({20, 40})));
  if (chance(0.15)) policy_.push_back(fmt::format("concurrency: {}", counts["limits.concurrency"] = pick({8, 16})));
  policy_.push_back(fmt::format("idempotency_key: {}", chance(0.5)));
  // A second tool shows the breaker's scope, and doubles the time.
  std::string tools = kInvoiceTools;
  if (chance(0.7)) {
    tools.erase(tools.find("  send_invoice"));
    words.erase("breaker.scope");
  }
  stack_text_ = fmt::format("stack: {{protocol: {}, policy: {{{}}}}}\n{}", pick({"mcp-http", "http"}),
                            join(policy_, ", "), tools);
}

double RandomPolicy::add_retries(int attempts) {
  const double base = pick({0.1, 0.15, 0.25, 0.4, 0.73, 1.0});
  const double growth = pick({1.5, 2.0, 2.0, 3.0});
  const double cap = base * growth * pick({1.5, 2.5, 20.0});
  const std::string jitter = pick({"none", "equal", "full"});
  const std::string forms = pick({"seconds, date, ms", "seconds, date", "seconds"});
  policy_.push_back(fmt::format(
      "retry: {{attempts: {}, backoff: {}s, growth: {}, max_backoff: {}s, jitter: {}, retry_after: [{}]{}}}", attempts,
      base, growth, cap, jitter, forms, pick({"", "", ", on: [429, 503, reset, timeout]"})));
  double waits = 0;
  for (int retry = 0; retry + 1 < attempts; ++retry) waits += std::min(cap, base * std::pow(growth, retry));
  if (attempts == 1) return waits;
  amounts["backoff.base_s"] = base;
  words["backoff.jitter"] = jitter == "equal" ? "scaled" : jitter;
  for (const std::string form : {"seconds", "date", "ms"})
    words["retry_after.forms." + form] = contains(forms, form) ? "waits" : "ignores";
  if (attempts > 2) amounts["backoff.growth"] = growth;
  if (base * std::pow(growth, attempts - 2) > 1.3 * cap) amounts["backoff.cap_s"] = cap;
  return waits;
}

void RandomPolicy::add_timeouts(int attempts, double waits) {
  const double timeout = amounts["header_timeout_s"] = amounts["body_timeout_s"] = pick({0.8, 1.0, 2.0, 3.5, 10.0});
  policy_.push_back(fmt::format("attempt_timeout: {}s", timeout));
  if (chance(0.25)) return absent.push_back("total_timeout_s");
  const double deadline = std::ceil(4 * waits + timeout) + pick({3, 8, 40});
  policy_.push_back(fmt::format("deadline: {}s", deadline));
  if (attempts > 1) amounts["total_timeout_s"] = deadline;
}

std::string RandomPolicy::threshold() {
  const std::string rule = words["breaker.threshold.rule"] =
      pick({"in_a_row", "in_a_row", "in_window", "ratio", "ratio"});
  std::string text;
  if (rule == "ratio") {
    text =
        fmt::format("ratio: {}, min_calls: {}", amounts["breaker.threshold.ratio"] = pick({0.2, 0.35, 0.5, 0.5, 0.8}),
                    counts["breaker.threshold.min_calls"] = pick({4, 5, 10, 20}));
  } else {
    text = fmt::format("opens_after: {}", counts["breaker.threshold.opens_after"] = pick({2, 3, 4, 5, 7, 10}));
  }
  if (rule != "in_a_row")
    text += fmt::format(", window: {}s", amounts["breaker.threshold.window_s"] = pick({10, 30, 45, 60, 300}));
  return text;
}

void RandomPolicy::add_breaker(int attempts) {
  const std::string unit = pick({"attempts", "calls"});
  words["breaker.threshold.counts"] = attempts > 1 ? unit : "either";
  const int probes = pick({0, 1, 1, 2, 3});
  const int closes_after = pick({1, 1, 2, 3});
  if (probes > 0) {
    counts["breaker.probes"] = probes;
    counts["breaker.closes_after"] = closes_after;
  } else {
    absent.emplace_back("breaker.probes");
  }
  const std::string opens = threshold();
  const double open_for = amounts["breaker.open_for_s"] = pick({5, 12, 30, 77, 900, 3600});
  const std::string scope = words["breaker.scope"] = pick({"tool", "backend"});
  policy_.push_back(fmt::format("breaker: {{{}, open_for: {}s, probes: {}, closes_after: {}, counts: {}, scope: {}{}}}",
                                opens, open_for, probes, closes_after, unit, scope,
                                pick({"", "", ", trips_on: [429, 5xx, reset, timeout]"})));
}

}  // namespace faultdrill::test
