#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "assertions/checks.hpp"
#include "common/base/pattern.hpp"
#include "tests/support/drill.hpp"
#include "tests/support/matchers.hpp"

namespace faultdrill::test {
namespace {

const std::string kCareless = "examples/gateway/careless.yaml";

TEST(Demo, ShowsTheCarelessStackFailingAndTheSoundOnePassing) {
  const Finished demo = faultdrill({"demo"});
  EXPECT_EQ(demo.status, 0) << demo.out;
  for (const char* check : {"no-duplicate-effects", "honors-retry-after", "no-loops"}) {
    EXPECT_THAT(demo.out, testing::ContainsRegex(std::string(check) + " +FAIL +pass"));
  }
  EXPECT_THAT(demo.out + demo.err, Not(HasSubstr("\x1b")));
}

TEST(Run, ItsRerunCommandFailsInTheSameWay) {
  const Drill first = drill_file(kCareless, {"lost-write"});
  const std::vector<std::string> rerun = Pattern(R"(rerun +faultdrill ([^\n]*))").search(first.out);
  ASSERT_FALSE(rerun.empty()) << first;
  const Finished again = Child({"sh", "-c", shell_quoted(program_path()) + " " + rerun[1]}).wait();
  EXPECT_EQ(again.status, 1);
  const Pattern token(R"(/invoices/fd\w+)");
  EXPECT_EQ(token.search(again.out), token.search(first.out));
  EXPECT_NE(token.search(drill_file(kCareless, {"lost-write", "--seed", "8"}).out), token.search(first.out));
}

TEST(Run, ReportsWhatTheContractPromisesAsJson) {
  const Finished run = faultdrill({"run", "lost-write", "-c", source_path(kCareless), "--seed", "7", "--json", "-"});
  const Json report = parse_json(run.out);
  EXPECT_EQ(report["version"], 1);
  EXPECT_EQ(report["verdict"], "fail");
  EXPECT_EQ(report["seed"], 7);
  const Json& scenario = report["scenarios"][0];
  EXPECT_EQ(scenario["name"], "lost-write");
  EXPECT_GT(scenario["simulated_s"], 2);
  EXPECT_GT(scenario["elapsed_s"], 0);
  EXPECT_EQ(scenario["checks"][0]["summary"], "2 commits for 1 intent");
  EXPECT_EQ(scenario["checks"][0]["evidence"].size(), 6);
}

TEST(Run, TheRunbookDryRunReportsSignalsStatesAndFailedIntents) {
  const Drill run = drill_file("examples/gateway/sound.yaml", {"runbook-dry-run", "--tool", "get_invoice"});
  EXPECT_EQ(run.status, 0) << run;
  const Json figures = json_at(parse_json(run.json), "scenarios.0.runs.0");
  const Json& outage = figures["signals"][1];
  EXPECT_EQ(outage["phase"], "503 outage");
  // Five failures open it: three attempts of the first call and two of the second. Two more calls are rejected.
  EXPECT_EQ(outage["calls"], 4);
  EXPECT_EQ(outage["retries"], 3);
  EXPECT_EQ(outage["fast_rejections"], 2);
  EXPECT_EQ(outage["error_rate"], 1);
  EXPECT_EQ(outage["steps_per_turn"], 1);
  EXPECT_GT(figures["signals"][2]["responses_429"], 0);
  EXPECT_EQ(figures["signals"].back()["error_rate"], 0);
  EXPECT_EQ(figures["failed_intents"][0]["phase"], "503 outage");
  std::vector<std::string> states;
  for (const Json& change : figures["breaker"]) states.push_back(change["state"]);
  EXPECT_THAT(states, ElementsAre("closed", "open", "probing", "recovered"));
  EXPECT_NEAR(figures["breaker"][2]["t_s"].get<double>() - figures["breaker"][1]["t_s"].get<double>(), 30, 2);
}

TEST(Run, TheRetryStormShowsAmplificationOverTime) {
  const Drill run = drill_text(gateway_stack("{retry: {attempts: 3, backoff: 60ms, jitter: none}}"),
                               {"retry-storm", "--tool", "get_invoice"});
  const Json load = json_at(parse_json(run.json), "scenarios.0.runs.0.load");
  EXPECT_EQ(load[0]["attempts"], load[0]["calls"]);
  EXPECT_NEAR(load[2]["attempts"].get<double>() / load[2]["calls"].get<double>(), 3, 0.5);
  EXPECT_EQ(load.back()["successes"], load.back()["calls"]);
}

TEST(Run, UsersScenariosRunBesideTheBuiltInOnes) {
  const Drill run = drill_file("examples/gateway/sound.yaml", {source_path("examples/scenarios"), "refused"});
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_EQ(parse_json(run.json)["scenarios"].size(), 2);
}

TEST(SafetyGate, AStackThatNeverReachesTheBackendGetsNoWriteAndNoPass) {
  Served real_service("");
  const Drill run = drill_text(
      fmt::format("stack: {{protocol: http, url: 'http://127.0.0.1:{}'}}\n{}", real_service.port(), kInvoiceTools),
      {"lost-write"});
  EXPECT_EQ(run.status, 2);
  EXPECT_EQ(run.verdict, "inconclusive");
  EXPECT_THAT(run.err, HasSubstr("get_invoice did not reach the backend"));
  EXPECT_THAT(read_file(real_service.history_path(), 1 << 20), AllOf(HasSubstr("GET"), Not(HasSubstr("POST"))));
}

TEST(SafetyGate, WithNoReadToolWritesNeedPermission) {
  const Drill run = drill_text("stack: {command: exit 9}\ntools: {pay: {backend: POST /pay}}");
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("--allow-writes"));
}

TEST(Launch, AStackThatDiesShowsItsStderrAndInheritsLittle) {
  Scratch scratch;
  const std::string stack =
      "stack: {command: 'echo \"<$OUTER> <$GIVEN> <$HOME>\" >&2; exit 3', env: {GIVEN: '{{env.OUTER}}'}}\n" +
      kInvoiceTools;
  const Finished run = faultdrill({"run", "-c", scratch.write("s.yaml", stack)}, {"OUTER=real", "HOME=/home"});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, AllOf(HasSubstr("the stack exited with status 3"), HasSubstr("<> <real> </home>")));
}

TEST(Launch, AStackThatNeverBecomesReadyIsGivenUp) {
  EXPECT_THAT(drill_text("stack: {command: sleep 99, protocol: http, ready_within: 100ms}\n" + kInvoiceTools).err,
              HasSubstr("nothing listened on"));
  EXPECT_THAT(drill_text("stack: {command: sleep 99, ready_within: 100ms}\n" + kInvoiceTools).err,
              HasSubstr("no MCP answer"));
  EXPECT_THAT(drill_text("stack: {command: [no-such-program]}\n" + kInvoiceTools).err,
              HasSubstr("cannot run no-such-program"));
}

TEST(Usage, MistakesExitWith2AndSuggest) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> mistakes{
      {{"rnu"}, "did you mean \"run\"?"},
      {{"run", "lost-writes"}, "did you mean \"lost-write\"?"},
      {{"run", "no-loops"}, "use --check no-loops"},
      {{"run", "--check", "no-loop"}, "did you mean \"no-loops\"?"},
      {{"run", "-c", "nowhere.yaml"}, "cannot read nowhere.yaml"},
      {{"run", "-c", source_path(kCareless), "--json", "/dev/null/report.json"}, "cannot write"},
      {{"run", "--seed", "x"}, "--seed"},
      {{"explain", "back-off"}, "did you mean"},
      {{"serve", "--script", "{status: 99}"}, "--script:1:10"}};
  for (const auto& [arguments, advice] : mistakes) {
    const Finished run = faultdrill(arguments);
    EXPECT_EQ(run.status, 2) << advice;
    EXPECT_THAT(run.err, HasSubstr(advice));
  }
}

TEST(Serve, ABusyPortIsAnError) {
  const Served first("");
  EXPECT_THAT(faultdrill({"serve", "--port", std::to_string(first.port())}).err, HasSubstr("Address already in use"));
}

TEST(Help, ListAndExplainCoverChecksScenariosAndFiles) {
  const std::string list = faultdrill({"list"}).out;
  for (const std::string& name : check_names()) EXPECT_THAT(list, HasSubstr(name));
  EXPECT_THAT(faultdrill({"explain", "no-duplicate-effects"}).out,
              AllOf(HasSubstr("usual fix"), HasSubstr("lost-write")));
  EXPECT_THAT(faultdrill({"explain", "lost-write"}).out, HasSubstr("commit: true"));
  EXPECT_THAT(faultdrill({"explain", "stack-file"}).out, HasSubstr("opens_after"));
}

}  // namespace
}  // namespace faultdrill::test
