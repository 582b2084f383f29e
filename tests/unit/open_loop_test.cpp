#include <nlohmann/json.hpp>

#include "assertions/open_loop.hpp"
#include "common/base/json.hpp"
#include "common/config/document.hpp"
#include "driver/meanings.hpp"
#include "tests/support/drill.hpp"
#include "tests/support/matchers.hpp"

namespace faultdrill::test {
namespace {

Json open_loop_figures(const std::string& traffic) {
  Scratch scratch;
  const std::string scenario = scratch.write(
      "load.yaml", "{tools: read, checks: meets-deadline, phases: [{script: {delay: 2s}, traffic: " + traffic + "}]}");
  const Drill run = drill_text(gateway_stack("{}"), {scenario});
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_THAT(run.out, HasSubstr("driver lag p99"));
  return json_at(parse_json(run.json), "scenarios.0.runs.0.open_loop");
}

TEST(OpenLoop, KeepsItsRateWhileCallsAreHeld) {
  const Json figures = open_loop_figures("{rate: 1/s, for: 60s}");
  EXPECT_EQ(figures["calls"], 60);
  EXPECT_NEAR(figures["sent_per_s"], 1, 0.1);
  EXPECT_GE(figures["latency_p50_s"], 2);
}

TEST(OpenLoop, SendsEveryCallOfARateThatItCannotKeepAndSaysSo) {
  const Json figures = open_loop_figures("{rate: 1000000/s, intents: 200}");
  EXPECT_EQ(figures["succeeded"], 200);
  EXPECT_LT(figures["sent_per_s"], 1'000'000);
  EXPECT_GT(figures["lag_max_s"], 200e-6);
}

TEST(OpenLoop, TimesCallsFromTheirScheduledStart) {
  History history({.tools = {{.name = "get"}}});
  history.add(IntentMade{.id = 1, .tool = "get"});
  history.add(CallSent{{5s}, 1, 1, 3s});
  CallEnded ended{.call = 1};
  ended.t = 6s;
  history.add(ended);
  const Index index(history);
  const OpenLoop figures = open_loop_of(index).value_or(OpenLoop());
  EXPECT_EQ(figures.latency_p99, 4s);
  EXPECT_EQ(figures.lag_max, 3s);
}

TEST(Meanings, PatternsCannotMatchInsideATokenOrAMarker) {
  const Patterns patterns = read_patterns(parse_document("p.yaml", "fallback: '503'"));
  Meanings meanings(patterns);
  Random random(1);
  Tokens tokens(random);
  tokens.word = "fd5031234567";
  EXPECT_FALSE(meanings.of("fdstart503x fd5031234567 fdend503x", true, tokens).fallback);
  EXPECT_TRUE(meanings.of("fdstart503x fd5031234567 after a 503", true, tokens).fallback);
  EXPECT_FALSE(meanings.of("fdstart503x fd5031234567 after a 503", false, tokens).fallback);
}

}  // namespace
}  // namespace faultdrill::test
