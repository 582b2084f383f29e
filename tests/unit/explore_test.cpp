#include <nlohmann/json.hpp>

#include "runner/explore/shrink.hpp"
#include "runner/explore/tree.hpp"
#include "tests/support/drill.hpp"
#include "tests/support/matchers.hpp"

namespace faultdrill::test {
namespace {

using explore::Case;
using explore::Sequence;

const std::string kSound =
    gateway_stack("{deadline: 8s, attempt_timeout: 1s, idempotency_key: true, retry: {attempts: 3, backoff: 150ms}}",
                  "{attempts: 3, deadline: 8s, retry_on: [429, 5xx, reset, timeout]}");
/// It says nothing of a write's unknown outcome, which shows when its retries find it still pending.
const std::string kVague =
    gateway_stack("{deadline: 8s, attempt_timeout: 1s, idempotency_key: true, retry: {}, errors: vague}");
const std::string kDeaf = gateway_stack("{deadline: 8s, retry: {retry_after: []}}");

class Explore : public testing::Test {
 protected:
  Drill explore(std::string_view stack, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"explore", "-c", files_.write("stack.yaml", stack), "--seed", "7"});
    Drill run = drill(std::move(arguments));
    coverage_ = json_at(parse_json(run.json), "coverage");
    return run;
  }
  Drill run_found() { return drill({"run", files_ / "found", "-c", files_ / "stack.yaml", "--seed", "8"}); }

  Scratch files_;
  Json coverage_;
};

TEST_F(Explore, PassesASoundStackAndSaysWhatItCovered) {
  const Drill run = explore(kSound, {"--tool", "get_invoice", "--cases", "1200", "--out", files_ / "found"});
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_THAT(run.out, AllOf(HasSubstr("exhaustive to depth 2"), HasSubstr("merged sequences")));
  EXPECT_EQ(coverage_["cases"], 1200);
  EXPECT_EQ(coverage_["merged_depth"], 3);
  const Json& tool = coverage_["tools"][0];
  // The six refusals of 21 faults are not retried, so nothing follows them.
  EXPECT_EQ(tool["depths"][1]["tried"], 15 * 21);
  EXPECT_EQ(tool["depths"][2]["tried"].get<int>() + tool["depths"][2]["merged"].get<int>(), 15 * 15 * 21);
  EXPECT_GT(tool["overlapping"], 0);
  EXPECT_GT(tool["longer"], 0);
  EXPECT_TRUE(std::filesystem::is_empty(files_ / "found"));
}

TEST_F(Explore, GoesNoDeeperThanTheStackRetries) {
  const Drill run = explore(gateway_stack("{deadline: 1s}"), {"--depth", "5", "--cases", "80"});
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_EQ(coverage_["exhaustive_depth"], 5);
  EXPECT_EQ(coverage_["tools"][1]["depths"][1]["tried"], 0);
}

TEST_F(Explore, IsInconclusiveWhenCutOff) {
  const Drill run = explore(kSound, {"--cases", "100"});
  EXPECT_EQ(run.status, 3) << run;
  EXPECT_THAT(run.summaries.at("coverage"), StartsWith("cut off at depth 2; raise --cases"));
  EXPECT_EQ(coverage_["exhaustive_depth"], 1);
  EXPECT_EQ(explore(kSound, {"--cases", "100", "--inconclusive", "warn"}).status, 0);

  const Drill no_time = explore(kSound, {"--time", "1us", "--inconclusive", "warn"});
  EXPECT_EQ(no_time.status, 3) << no_time;
  EXPECT_THAT(no_time.out, Not(HasSubstr("exhaustive")));
}

TEST_F(Explore, IsInconclusiveWhenNoCheckApplies) {
  const Drill run = explore(kSound, {"--check", "safe-fallback"});
  EXPECT_EQ(run.status, 3) << run;
  EXPECT_THAT(run.out, HasSubstr("nothing was judged"));
}

TEST_F(Explore, WritesAScenarioThatFailsTheSameCheck) {
  const Drill run = explore(kVague, {"--tool", "send_invoice", "--cases", "500", "--out", files_ / "found", "--html",
                                     files_ / "report.html", "--markdown", files_ / "report.md"});
  EXPECT_EQ(run.status, 1) << run;
  ASSERT_EQ(coverage_["found"].size(), 1) << run;
  EXPECT_THAT(files_.read("found/reconciles-lost-writes-late+reset.yaml"), EndsWith(R"(
tools: [send_invoice]
isolate: true
phases:
  - script:
      - {drop: reset, commit: 3s}  # attempt 1
    traffic: {}
checks: [reconciles-lost-writes]
)"));
  EXPECT_THAT(run_found().with("fail"), ElementsAre("reconciles-lost-writes"));
  for (const char* report : {"report.html", "report.md"})
    EXPECT_THAT(files_.read(report), AllOf(HasSubstr("not covered"), HasSubstr("# attempt 1")));
}

TEST_F(Explore, GivesOneFileToAllToolsWhateverTheirNames) {
  const Drill run = explore(kDeaf + "  \"a: [b] #c\": {backend: 'GET /a/{id}'}\n  write: {backend: 'GET /b/{id}'}\n",
                            {"--depth", "1", "--cases", "100", "--out", files_ / "found"});
  ASSERT_EQ(coverage_["found"].size(), 1) << run;
  EXPECT_EQ(coverage_["found"][0]["tools"].size(), 4);
  EXPECT_THAT(run_found().with("fail"), ElementsAre("honors-retry-after"));
}

TEST_F(Explore, ShowsAKnownFailureWithoutFailing) {
  const Drill run = explore(kDeaf + "known: [{check: honors-retry-after, tool: get_invoice, reason: next sprint}]\n",
                            {"--tool", "get_invoice", "--depth", "1", "--cases", "30"});
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_THAT(run.out, AllOf(HasSubstr("next sprint"), HasSubstr("not saved"), HasSubstr("retry_after: 1s")));
}

TEST_F(Explore, TellsAFastLoopFromJitterByManyCalls) {
  const Drill run = explore(gateway_stack("{deadline: 8s, retry: {backoff: 10ms}}"),
                            {"--tool", "get_invoice", "--cases", "100", "--out", files_ / "found"});
  EXPECT_THAT(files_.read("found/backs-off-503-503.yaml"), HasSubstr("traffic: {intents: 20}")) << run;
  EXPECT_THAT(run_found().with("fail"), ElementsAre("backs-off"));
}

TEST_F(Explore, IsNotCutShortByABreakerThatWasNotPromised) {
  const Drill run = explore(gateway_stack("{deadline: 8s, attempt_timeout: 1s, retry: {backoff: 400ms}, breaker: "
                                          "{ratio: 30%, min_calls: 10, window: 10m, open_for: 1h}}"),
                            {"--tool", "get_invoice", "--depth", "2", "--cases", "336"});
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_EQ(coverage_["tools"][0]["depths"][1]["tried"], 15 * 21);
  EXPECT_EQ(coverage_["tools"][0]["depths"][1]["unmet"], 0);
}

TEST_F(Explore, RefusesBadOptions) {
  for (const auto& [flag, value, message] : {std::tuple("--time", "60", "with its unit"),
                                             {"--depth", "0", "not in range"},
                                             {"--cases", "-1", "--cases"},
                                             {"--check", "breaker-opens", "faultdrill run --check breaker-opens"},
                                             {"--tool", "get_invoce", "did you mean"},
                                             {"--out", "/dev/null/found", "cannot make the folder"}}) {
    const Drill run = explore(kSound, {flag, value});
    EXPECT_EQ(run.status, 2) << flag;
    EXPECT_THAT(run.err, HasSubstr(message));
  }
}

TEST(Shrink, DropsCallsAndStepsAndThenSimplifies) {
  // It takes a fault from 4 up, and then a 7.
  const auto fails = [](const Sequence& call) {
    return std::ranges::adjacent_find(call, [](int one, int next) { return one >= 4 && next == 7; }) != call.end();
  };
  const Case least = explore::shrink({0, {{1, 2}, {3, 3, 9, 7, 5}, {}}, 50ms}, [&](const std::vector<Case>& cases) {
    const auto found =
        std::ranges::find_if(cases, [&](const Case& each) { return std::ranges::any_of(each.calls, fails); });
    return found == cases.end() ? std::nullopt : std::optional(*found);
  });
  EXPECT_THAT(least.calls, ElementsAre(Sequence{4, 7}));
  EXPECT_FALSE(least.stagger);
}

TEST(SequenceTree, MergesOnlyPastPairsAndCountsWhatItLeftOut) {
  explore::SequenceTree tree(3);
  for (size_t length = 1; length <= 2; ++length) {
    // Fault 2 is never retried, and the others are treated alike.
    for (const Sequence& each : tree.plan(length)) tree.add(each, {.attempts = length + (each.back() == 2 ? 0 : 1)});
  }
  EXPECT_EQ(tree.coverage(2).tried, 6);
  EXPECT_EQ(tree.coverage(3).left, 12);
  const std::vector<Sequence> plan = tree.plan(3);
  EXPECT_THAT(plan, ElementsAre(Sequence{0, 0, 0}, Sequence{0, 1, 1}, Sequence{1, 0, 2}));
  tree.add(plan[0], {.attempts = 3});
  tree.add(plan[1], {.attempts = 2});
  const DepthCoverage depth = tree.coverage(3);
  EXPECT_THAT((std::array{depth.tried, depth.merged, depth.left, depth.unmet}), ElementsAre(2, 6, 4, 1));
  EXPECT_EQ(tree.untried(3).size(), 10);
}

struct Sequel {
  std::string name;
  std::string policy;
  std::string promises;
  std::string tool;
  std::string phases;
  std::string check;
  std::string verdict;
};

const std::vector<Sequel> kSequels{
    {"a promise of reset does not cover garbage or a cut body", "{retry: {on: [503]}}", "{retry_on: [503, reset]}",
     "read", "[{each: [503, garbage, close, {drop: close, at: body}], script: '{{each}}', traffic: {}}]",
     "retries-only-transient", "pass"},
    {"a promise of reset covers a reset", "{retry: {on: [503]}}", "{retry_on: [503, reset]}", "read",
     "[{script: reset, traffic: {}}]", "retries-only-transient", "fail"},
    {"a breaker that another call opened excuses a retry",
     "{retry: {backoff: 1s, jitter: none}, breaker: {opens_after: 2, open_for: 5s}}",
     "{retry_on: [503], breaker: {opens_after: 2}}", "read",
     "[{script: 400, traffic: {}}, {script: 503, traffic: {concurrency: 2}}]", "retries-only-transient", "pass"},
    {"a repeat after 401 need not wait", "{retry: {on: [401, 503], backoff: 1ms}}", "{}", "read",
     "[{script: [401, 503], traffic: {}}]", "backs-off", "pass"},
    {"a fast loop after Retry-After is one", "{retry: {attempts: 4, backoff: 1ms}}", "{}", "read",
     "[{script: [{status: 429, retry_after: 1s}, 503, 503], traffic: {}}]", "backs-off", "fail"},
    {"a commit behind a 500 is not a lost write", "{retry: {attempts: 2, writes: always}, errors: vague}", "{}",
     "write", "[{script: [reset, {status: 500, commit: true}], traffic: {}}]", "reconciles-lost-writes", "pass"},
};

class UnusualSequence : public testing::TestWithParam<Sequel> {};

TEST_P(UnusualSequence, GetsTheRightVerdict) {
  const Sequel& sequel = GetParam();
  Scratch files;
  const std::string scenario =
      files.write("case.yaml", "tools: " + sequel.tool + "\nphases: " + sequel.phases + "\nchecks: " + sequel.check);
  const Drill run = drill_text(gateway_stack(sequel.policy, sequel.promises), {scenario});
  EXPECT_EQ(run.verdict, sequel.verdict) << run;
}

INSTANTIATE_TEST_SUITE_P(Checks, UnusualSequence, testing::ValuesIn(kSequels), kByName);

}  // namespace
}  // namespace faultdrill::test
