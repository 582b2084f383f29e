#include <nlohmann/json.hpp>

#include "common/base/json.hpp"
#include "tests/support/drill.hpp"
#include "tests/support/matchers.hpp"

namespace faultdrill::test {
namespace {

/// The signals of each phase when the gateway meets these phases. Its tool always asks for the same thing.
Json signals(const std::string& policy, const std::string& phases, const std::string& route = "GET /total") {
  Scratch scratch;
  const std::string scenario =
      scratch.write("s.yaml", "{checks: truthful-outcome, figures: signals, phases: " + phases + "}");
  const Drill run = drill_text(
      "{backends: [a, b], stack: {policy: " + policy + "}, tools: {t: {backend: " + route + "}}}", {scenario});
  EXPECT_EQ(run.status, 0) << run;
  return json_at(parse_json(run.json), "scenarios.0.runs.0.signals");
}

TEST(Gateway, AnswersAFailedReadWithItsLastAnswerLabelled) {
  const Json seen = signals("{fallback: {stale: true}}", "[{script: 503, traffic: {}}, {script: 404, traffic: {}}]");
  EXPECT_EQ(seen[0]["fallbacks"], 1);
  EXPECT_EQ(seen[0]["error_rate"], 0);
  EXPECT_EQ(seen[1]["error_rate"], 1);
}

TEST(Gateway, FailsOverAWriteOnlyIfItCannotHaveBeenApplied) {
  const Json seen =
      signals("{fallback: {backend: b}}",
              "[{backend: a, refuse: true, traffic: {}}, {backend: a, script: reset, traffic: {}}]", "POST /pay");
  EXPECT_EQ(seen[0]["error_rate"], 0);
  EXPECT_EQ(seen[1]["fallbacks"], 0);
  EXPECT_EQ(seen[1]["unresolved_writes"], 1);
}

TEST(Gateway, TakesRetryAfterAsItsTripTime) {
  const Json seen = signals("{breaker: {opens_after: 1, open_for: 1s, accept_retry_after: true}}",
                            "[{script: {status: 503, retry_after: 1m}, traffic: {}}, {name: early, wait: 50s, traffic: "
                            "{}}, {wait: 11s, traffic: {}}]");
  EXPECT_EQ(seen[1]["fast_rejections"], 1);
  EXPECT_EQ(seen[2]["error_rate"], 0);
}

TEST(Gateway, StopsRetryingOnceItsBreakerOpens) {
  EXPECT_EQ(signals("{retry: {attempts: 9}, breaker: {opens_after: 2}}",
                    "[{script: 503, repeat: true, traffic: {}}]")[0]["retries"],
            1);
}

TEST(Gateway, NeedsEveryPromisedProbeToClose) {
  const std::string fail = "{script: 503, traffic: {}}";
  const Json seen =
      signals("{breaker: {opens_after: 2, open_for: 1s, closes_after: 2}}",
              "[{script: 503, traffic: {intents: 2}}, {wait: 2s, traffic: {}}, " + fail + ", {traffic: {}}]");
  EXPECT_EQ(seen[1]["error_rate"], 0);
  EXPECT_EQ(seen[3]["fast_rejections"], 1);
}

TEST(Gateway, CountsSlowCallsApartWithASlowRatio) {
  const Json seen = signals("{breaker: {ratio: 10%, min_calls: 2, slow_call: 100ms, slow_ratio: 80%}}",
                            "[{script: {delay: 200ms}, traffic: {intents: 6}}]");
  // One healthy call comes first, so the fourth slow one makes 80%.
  EXPECT_EQ(seen[0]["fast_rejections"], 2);
}

TEST(Gateway, SpeaksTheHandshakeEraAndReadsLayersFromFiles) {
  Scratch scratch;
  scratch.write("layer.yaml", "retry: {attempts: 3}");
  const std::string stack =
      scratch.write("s.yaml", "stack: {era: handshake, policy: [layer.yaml, layer.yaml]}\n" + kInvoiceTools);
  EXPECT_EQ(drill({"run", "outage", "-c", stack}).summaries.at("bounded-attempts"), "9 attempts for 1 call");
}

}  // namespace
}  // namespace faultdrill::test
