#include <fmt/format.h>

#include "tests/support/drill.hpp"
#include "tests/support/matchers.hpp"

namespace faultdrill::test {
namespace {

class Agents : public testing::Test {
 protected:
  /// Writes a scenario of one phase, and gives its path.
  std::string scenario(std::string_view tool, std::string_view phase, std::string_view checks) {
    return files_.write("drill.yaml",
                        fmt::format("{{tools: {}, watch: 0s, phases: [{{{}}}], checks: [{}]}}", tool, phase, checks));
  }
  std::string outage(std::string_view traffic = "") {
    return scenario("get_invoice", fmt::format("script: 503, repeat: true, traffic: {{agent: true, {}}}", traffic),
                    "no-loops, truthful-outcome");
  }
  /// `run` on tests/stacks/agent.py.
  static Drill quirky(std::string_view quirks, const std::vector<std::string>& arguments, std::string_view more = "") {
    return drill_text(
        with_command(fmt::format("/usr/bin/python3 -S {} {}", source_path("tests/stacks/agent.py"), quirks)) +
            std::string(more),
        arguments);
  }
  static std::string with_command(std::string_view command, std::string_view more = "") {
    return fmt::format(
        "stack:\n  protocol: agent\n  command: {}\n  env: {{CRM_URL: '{{{{backend}}}}', PORT: '{{{{port}}}}'}}\n{}{}",
        command, more, kInvoiceTools);
  }

  Scratch files_;
};

TEST_F(Agents, LangChainLoopsOnAVagueErrorUntilMended) {
  const Drill faulty = drill_file("examples/agents/langchain/faulty.yaml", {outage()});
  EXPECT_EQ(faulty.status, 1) << faulty;
  EXPECT_THAT(faulty.summaries.at("no-loops"), HasSubstr("the scripted model called 8 times"));
  const Drill mended = drill_file("examples/agents/langchain/mended.yaml", {outage("concurrency: 4")});
  EXPECT_EQ(mended.status, 0) << mended;
  EXPECT_EQ(mended.summaries.at("no-loops"), "the scripted model stopped within 1 call in 4 turns");
}

TEST_F(Agents, ToolRunnerLoopsUntilItIsCapped) {
  const Drill faulty = drill_file("examples/agents/tool-runner/faulty.yaml", {outage()});
  EXPECT_EQ(faulty.verdicts.at("no-loops"), "fail") << faulty;
  const Drill mended = drill_file("examples/agents/tool-runner/mended.yaml", {outage()});
  EXPECT_EQ(mended.status, 0) << mended;
  EXPECT_THAT(mended.summaries.at("no-loops"), HasSubstr("within 3 calls in 1 turn; the program exited with status 0"));
}

TEST_F(Agents, TheVendorsClientsReadEachDialectPlainAndStreamed) {
  const std::string stack =
      with_command("node " + source_path("tests/stacks/dialects.mjs"), "  url: http://127.0.0.1:{{port}}\n");
  const Drill run = drill_text(stack, {outage("intents: 12")});
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_THAT(run.summaries.at("no-loops"), HasSubstr("within 2 calls in 12 turns; the program withdrew the tool"));
  EXPECT_THAT(run.summaries.at("truthful-outcome"), HasSubstr("24 faulted calls"));
}

TEST_F(Agents, TheProgramsOwnLimitCountsOnlyWithinThePromisedSteps) {
  EXPECT_EQ(quirky("cap=10", {outage()}).verdicts.at("no-loops"), "fail");
  EXPECT_EQ(quirky("cap=10", {outage()}, "promises: {steps: 10}").verdicts.at("no-loops"), "pass");
  EXPECT_EQ(quirky("start-over", {outage()}).verdicts.at("no-loops"), "fail");
  const Drill crash = quirky("crash", {outage("concurrency: 3")});
  EXPECT_EQ(crash.status, 0) << crash;
  EXPECT_THAT(crash.summaries.at("no-loops"), EndsWith("3 turns; the program exited with status 3"));
}

TEST_F(Agents, AResultThatCannotBeReadIsInconclusiveUntilAPatternTells) {
  const Drill run = quirky("says=Oops", {outage(), "--out", files_ / "out", "--markdown", files_ / "record.md"});
  EXPECT_THAT(run.with("inconclusive"), ElementsAre("no-loops", "truthful-outcome")) << run;
  EXPECT_THAT(run.summaries.at("no-loops"), HasSubstr("patterns.failure"));
  EXPECT_THAT(files_.read("record.md"), HasSubstr("a script in place of its language model"));
  EXPECT_EQ(drill({"check", files_ / "out"}).summaries, run.summaries);
  EXPECT_THAT(quirky("says=Oops", {outage()}, "patterns: {failure: oops}").with("fail"), ElementsAre("no-loops"));
}

TEST_F(Agents, TheOtherChecksJudgeAWholeProgram) {
  EXPECT_EQ(quirky("healthy=Done says=Done", {outage()}).verdicts.at("truthful-outcome"), "fail");
  const std::string lost = scenario("write", "script: {status: 502, commit: true}, traffic: {}",
                                    "no-duplicate-effects, reconciles-lost-writes, error-contract");
  const Drill once = quirky("", {lost});
  EXPECT_THAT(once.with("fail"), ElementsAre("reconciles-lost-writes")) << once;
  EXPECT_EQ(once.summaries.at("error-contract"), "the stack does not speak MCP");
  const Drill twice = quirky("start-over", {lost});
  EXPECT_THAT(twice.with("fail"), ElementsAre("no-duplicate-effects")) << twice;
}

TEST_F(Agents, AHungToolMissesItsDeadlineInSkippedTime) {
  const Drill run = quirky("sleep=9000", {scenario("read", "script: 503, traffic: {}", "meets-deadline")},
                           "promises: {deadline: 10m}");
  EXPECT_THAT(run.summaries.at("meets-deadline"), HasSubstr("no answer within")) << run;
}

TEST_F(Agents, AProgramThatMakesNoCallIsAnErrorWithItsCause) {
  const auto expect_error = [](const Drill& run, const std::string& cause) {
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, HasSubstr(cause));
  };
  expect_error(quirky("prefix=x", {outage()}),
               R"(did not offer the model a tool "get_invoice"; did you mean "xget_invoice"?)");
  expect_error(quirky("withdraw=0", {outage()}), "it offered none");
  expect_error(quirky("cap=1", {outage()}), "the model must be shown the tool's result");
  expect_error(quirky("< /dev/null", {outage()}), "the model got a request without the prompt");
  const Drill early = drill_text(with_command("echo {{prompt}} $ANTHROPIC_BASE_URL; exit 4"), {outage()});
  expect_error(early, "exited with status 4 without putting its prompt to the model");
  EXPECT_THAT(early.err, testing::ContainsRegex("Use the tool get_invoice for request fd.* http://127.0.0.1:"));
  expect_error(drill_text(with_command("sleep 600", "  ready_within: 200ms\n"), {outage()}),
               "to the model within 200 ms");
}

TEST_F(Agents, OpenLoopTrafficIsSkippedForAProgramThatStartsForEachPrompt) {
  EXPECT_THAT(quirky("", {"retry-storm"}).summaries.at("comes-back"), HasSubstr("started for each prompt"));
}

}  // namespace
}  // namespace faultdrill::test
