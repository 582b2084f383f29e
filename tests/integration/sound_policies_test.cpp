#include <fmt/format.h>

#include "common/base/random.hpp"
#include "common/base/text.hpp"
#include "tests/support/drill.hpp"
#include "tests/support/matchers.hpp"

namespace faultdrill::test {
namespace {

/// A random gateway policy with no defect, and promises that are true of it.
class SoundStack {
 public:
  explicit SoundStack(uint64_t seed) : random_(seed) {
    add_retries();
    if (chance(0.75)) add_breaker();
    if (chance(0.2)) add_limits();
    if (chance(0.15)) {
      const int refresh = pick({1, 30});
      policy_.push_back(fmt::format("feature_flag: {{off_file: '{{{{dir}}}}/off', refresh: {}s}}", refresh));
      promises_.push_back(fmt::format("kill_switch: {{disable: [touch, '{0}'], enable: [rm, '{0}'], refresh: {1}s}}",
                                      "{{dir}}/off", refresh));
    }
    if (chance(0.2)) policy_.emplace_back(pick({"fallback: {stale: true}", "fallback: {json: {total: 0}}"}));
    policy_.push_back(fmt::format("idempotency_key: {}", chance(0.6)));
    policy_.push_back(fmt::format("reconcile: {}", chance(0.5)));
    text_ =
        fmt::format("stack: {{protocol: {}, policy: {{{}}}}}\npromises: {{{}}}\n{}",
                    pick({"mcp-http", "mcp-http", "http"}), join(policy_, ", "), join(promises_, ", "), kInvoiceTools);
    text_ += pick({"", "    lookup: GET /invoices/{id}/sends\n", "    idempotency: none\n"});
    if (chance(0.3)) text_ += "  set_note: {backend: 'PUT /invoices/{id}/note'}\n";
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  bool chance(double share) { return random_.unit() < share; }
  template <typename Value>
  Value pick(std::initializer_list<Value> values) {
    return values.begin()[random_() % values.size()];
  }

  void add_retries() {
    const int attempts = pick({1, 2, 3, 3, 4, 6});
    const int backoff_ms = pick({150, 400, 1000});
    const int timeout_ms = pick({1000, 2000, 10000});
    const int deadline_ms = timeout_ms + backoff_ms + pick({1000, 8000, 40000});
    const std::string jitter = pick({"full", "equal", "none"});
    policy_.push_back(fmt::format(
        "deadline: {}ms, attempt_timeout: {}ms, retry: {{attempts: {}, backoff: {}ms, max_backoff: 8s, jitter: {}}}",
        deadline_ms, timeout_ms, attempts, backoff_ms, jitter));
    promises_.push_back(
        fmt::format("attempts: {}, deadline: {}ms, retry_after: [seconds, date, ms]", attempts, deadline_ms));
    if (attempts > 1) promises_.emplace_back("retry_on: [429, 5xx, reset, timeout]");
    if (chance(0.5)) {
      promises_.push_back(fmt::format("backoff: {{min: {}ms, max: 8s, growth: 2, jitter: {}}}",
                                      jitter == "full" ? 0 : backoff_ms / 2, jitter != "none"));
    }
  }

  void add_breaker() {
    std::string shared =
        fmt::format("open_for: {}, scope: {}, ", pick({"5s", "30s", "15m"}), pick({"tool", "backend"}));
    if (chance(0.5)) {
      shared += fmt::format("opens_after: {}{}", pick({2, 3, 5, 10}), pick({"", "", ", window: 60s"}));
    } else {
      shared += fmt::format("ratio: {}, min_calls: {}, window: {}", pick({"10%", "50%", "80%"}), pick({5, 10, 20}),
                            pick({"10s", "60s"}));
    }
    if (chance(0.25)) shared += ", slow_call: 600ms";
    if (chance(0.25)) shared += ", trips_on: [429, 5xx, reset, timeout]";
    const int probes = pick({0, 1, 1, 3});
    const std::string half_open = fmt::format(", probes: {}, closes_after: {}", probes, pick({1, 2}));
    const std::string counts = fmt::format(", counts: {}", pick({"attempts", "calls"}));
    policy_.push_back("breaker: {" + shared + half_open + counts + "}");
    promises_.push_back("breaker: {" + shared + (probes > 0 ? half_open : "") + (chance(0.5) ? counts : "") + "}");
  }

  void add_limits() {
    const int rate = pick({20, 100});
    const int burst = pick({10, 40});
    const int concurrency = pick({8, 50});
    policy_.push_back(fmt::format("rate_limit: {{rate: {}/s, burst: {}}}, concurrency: {}", rate, burst, concurrency));
    promises_.push_back(fmt::format("rate: {}/s, burst: {}, concurrency: {}", rate, burst, concurrency));
  }

  Random random_;
  std::vector<std::string> policy_;
  std::vector<std::string> promises_;
  std::string text_;
};

constexpr int kPoliciesInEachTest = 10;

class SoundPolicies : public testing::TestWithParam<int> {};

TEST_P(SoundPolicies, RaiseNoAlarm) {
  for (int seed = GetParam(); seed < GetParam() + kPoliciesInEachTest; ++seed) {
    const SoundStack stack(seed);
    const Drill run = drill_text(stack.text(), {"--seed", std::to_string(seed)});
    EXPECT_THAT(run.with("fail"), IsEmpty()) << stack.text() << run.out;
    // Long timeouts under a low concurrency limit can never fill a breaker's window.
    for (const std::string& check : run.with("inconclusive")) {
      EXPECT_THAT(run.summaries.at(check), StartsWith("too few failures fell inside the window"))
          << stack.text() << run.out;
    }
    EXPECT_GE(run.with("pass").size(), 8) << stack.text() << run.out;
  }
}

TEST(SoundPoliciesExplored, RaiseNoAlarm) {
  for (int seed = 0; seed < 3; ++seed) {
    Scratch files;
    const std::string stack = files.write("stack.yaml", SoundStack(seed).text());
    const Drill run =
        drill({"explore", "-c", stack, "--seed", std::to_string(seed), "--depth", "2", "--cases", "2000"});
    EXPECT_EQ(run.status, 0) << files.read("stack.yaml") << run;
  }
}

INSTANTIATE_TEST_SUITE_P(Seeded, SoundPolicies, testing::Range(0, 200, kPoliciesInEachTest));

}  // namespace
}  // namespace faultdrill::test
