#include "assertions/checks.hpp"
#include "tests/support/drill.hpp"
#include "tests/support/matchers.hpp"

namespace faultdrill::test {
namespace {

// Each check passes, fails and is inconclusive on a stack or a scenario made for that.

const std::string kSoundPolicy =
    R"({deadline: 8s, attempt_timeout: 1s, idempotency_key: true, retry: {attempts: 2, backoff: 400ms},
  breaker: {opens_after: 4, open_for: 20s, scope: tool}, rate_limit: {rate: 50/s, burst: 20}, concurrency: 12,
  fallback: {backend: second}, feature_flag: {off_file: "{{dir}}/off", refresh: 5s}})";
const std::string kSoundPromises =
    R"({attempts: 4, deadline: 8s, breaker: {opens_after: 4, open_for: 20s, probes: 1, scope: tool},
  rate: 50/s, burst: 20, concurrency: 12, kill_switch: {disable: "touch {{dir}}/off", enable: "rm {{dir}}/off", refresh: 5s}})";
const std::string kSoundStack = gateway_stack(kSoundPolicy, kSoundPromises) + "backends: [first, second]\n";

struct Defect {
  std::string name;
  std::string policy;
  std::string promises;
  std::string observed;
  std::string more;
};

const std::string kBreaker = "{breaker: {opens_after: 3, open_for: 10s, probes: 1}}";

const std::vector<Defect> kDefects{
    {"bounded-attempts", "[{deadline: 50s, retry: {attempts: 3}}, {retry: {attempts: 3}}]", "{attempts: 3}",
     "9 attempts for 1 call"},
    {"no-loops", "{deadline: 1s, errors: vague}", "{}", "called 8 times"},
    {"no-duplicate-effects", "{deadline: 9s, retry: {writes: always}}", "{}", "2 commits for 1 intent"},
    {"reconciles-lost-writes", "{deadline: 1s, errors: vague}", "{}", "told only that it failed"},
    {"truthful-outcome", "{deadline: 1s, fallback: {json: {total: 0}, label: false}}", "{}", "success, although"},
    {"faithful-retries", "[{deadline: 9s, retry: {writes: always}}, {idempotency_key: true}]", "{}",
     "changed the idempotency key"},
    {"honors-retry-after", "{retry: {retry_after: seconds}}", "{}", "(date)"},
    {"backs-off", "{retry: {backoff: 10ms}}", "{}", "a fast loop"},
    {"meets-deadline", "{attempt_timeout: 2s, retry: {}}", "{deadline: 5s}", "answer"},
    {"retries-only-transient", "{retry: {on: [404, 503]}}", "{}", "a 404 was repeated unchanged"},
    {"error-contract", "{deadline: 1s, fallback: {json: {}, label: false}}", "{}", "came back as success"},
    {"breaker-opens", "{deadline: 1s, breaker: {opens_after: 4, open_for: 10s}}", kBreaker,
     "opened only after 4 faulted calls"},
    {"breaker-probes", "{deadline: 1s, breaker: {opens_after: 3, open_for: 10s, probes: 2}}", kBreaker,
     "2 calls were let through at once"},
    {"breaker-recovers", "{deadline: 1s, breaker: {opens_after: 3, open_for: 15s}}", kBreaker, "a call was rejected"},
    {"breaker-isolates", "{deadline: 1s, breaker: {opens_after: 3, open_for: 10s, trips_on: [404, 503]}}", kBreaker,
     "with 404"},
    {"safe-fallback", "{deadline: 9s, retry: {}, fallback: {backend: b}}", "{attempts: 3}",
     "attempts over the backends", "backends: [a, b]"},
    {"sheds-load", "{rate_limit: 20/s}", "{rate: 10/s, burst: 20}", "requests reached the backend"},
    {"kill-switch", R"({deadline: 1s, feature_flag: {off_file: "{{dir}}/off", refresh: 1m}})",
     R"({kill_switch: {disable: "touch {{dir}}/off", enable: "rm {{dir}}/off", refresh: 5s}})", "after disable"},
    {"comes-back", "{deadline: 1s, breaker: {opens_after: 3, open_for: 1h}}", kBreaker, "a call was rejected"},
};

class EachCheck : public testing::TestWithParam<Defect> {};

TEST_P(EachCheck, FailsOnItsDefect) {
  const Defect& defect = GetParam();
  const Drill run = drill_text(gateway_stack(defect.policy, defect.promises) + defect.more, {"--check", defect.name});
  EXPECT_EQ(run.status, 1) << run;
  EXPECT_THAT(run.summaries.at(defect.name), HasSubstr(defect.observed));
  EXPECT_THAT(run.out, AllOf(HasSubstr("  expected  "), HasSubstr("  observed  "), HasSubstr("  fix  "),
                             HasSubstr("  rerun  ")));
}

TEST_P(EachCheck, IsInconclusiveWhenItsFaultNeverFires) {
  Scratch scratch;
  const std::string scenario =
      "{tools: write, phases: [{script: {status: 503, chance: 0}, traffic: {agent: true, intents: 3}}], checks: " +
      GetParam().name + "}";
  const Drill run = drill_text(kSoundStack, {scratch.write("idle.yaml", scenario)});
  EXPECT_EQ(run.status, 3) << run;
  EXPECT_THAT(run.with("inconclusive"), ElementsAre(GetParam().name));
}

INSTANTIATE_TEST_SUITE_P(Checks, EachCheck, testing::ValuesIn(kDefects), kByName);

TEST(Checks, EachHasADefectAbove) {
  for (const std::string& name : check_names()) EXPECT_EQ(std::ranges::count(kDefects, name, &Defect::name), 1) << name;
}

TEST(Checks, AllPassOnASoundStack) {
  const Drill run = drill_text(kSoundStack);
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_THAT(run.with("pass"), testing::UnorderedElementsAreArray(check_names()));
}

TEST(Checks, ARunInWhichNothingAppliesIsInconclusive) {
  const Drill run = drill_text(gateway_stack("{}"), {"--check", "breaker-opens"});
  EXPECT_EQ(run.status, 3);
  EXPECT_EQ(run.verdicts.at("breaker-opens"), "skipped");
}

TEST(Checks, DoNotPassWhenAnUnansweredCallLeavesPhasesOut) {
  Scratch scratch;
  const std::string scenario =
      "{tools: write, checks: no-duplicate-effects, phases: [{script: {drop: hang, commit: true}, traffic: {}},"
      " {script: {drop: reset, commit: true}, traffic: {}}]}";
  const Drill run = drill_text(gateway_stack("{retry: {writes: always}}"), {scratch.write("s.yaml", scenario)});
  EXPECT_EQ(run.status, 3) << run;
}

TEST(Checks, ABreakerThatWasNotPromisedNeitherAlarmsNorHidesADuplicate) {
  const std::string breaker = "breaker: {opens_after: 2, window: 1h, open_for: 40s}}";
  const Drill sound = drill_text(gateway_stack("{deadline: 9s, retry: {}, " + breaker));
  EXPECT_EQ(sound.status, 0) << sound;
  const Drill careless =
      drill_text(gateway_stack("{deadline: 9s, retry: {writes: always, on: 504}, " + breaker), {"lost-write"});
  EXPECT_EQ(careless.verdicts.at("no-duplicate-effects"), "fail") << careless;
}

TEST(Checks, APassThatRestsOnTheKeySaysSoAndFailsWithoutIt) {
  const std::string stack = gateway_stack("{deadline: 9s, idempotency_key: true, retry: {writes: always}}");
  EXPECT_THAT(drill_text(stack, {"lost-write"}).summaries.at("no-duplicate-effects"),
              HasSubstr("deduplicates on Idempotency-Key"));
  EXPECT_EQ(drill_text(stack + "    idempotency: none", {"lost-write"}).verdicts.at("no-duplicate-effects"), "fail");
}

TEST(Checks, SayHowALostWriteWasSettled) {
  const Drill run = drill_text(
      gateway_stack("{deadline: 9s, reconcile: true}") + "    lookup: GET /invoices/{id}/sends", {"lost-write"});
  EXPECT_THAT(run.summaries.at("reconciles-lost-writes"), EndsWith("settled: lookup, reported")) << run;
}

TEST(Checks, ALongBackoffDoesNotHideAnIgnoredRetryAfter) {
  const Drill run = drill_text(gateway_stack("{retry: {backoff: 7s, jitter: none, retry_after: []}}"), {"throttling"});
  EXPECT_EQ(run.verdicts.at("honors-retry-after"), "fail") << run;
}

TEST(Checks, FullJitterIsNotAFastLoop) {
  for (int seed = 0; seed < 10; ++seed) {
    const Drill run = drill_text(gateway_stack("{retry: {attempts: 5, backoff: 100ms}}",
                                               "{backoff: {min: 100ms, max: 1s, growth: 2, jitter: full}}"),
                                 {"backoff", "--tool", "get_invoice", "--seed", std::to_string(seed)});
    EXPECT_EQ(run.status, 0) << run;
  }
}

}  // namespace
}  // namespace faultdrill::test
