#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "common/config/document.hpp"
#include "gateway/importers/apim/csharp.hpp"
#include "scenarios/stack_file.hpp"
#include "tests/support/drill.hpp"
#include "tests/support/matchers.hpp"

namespace faultdrill::test {
namespace {

Drill example(const std::string& name, const std::vector<std::string>& arguments = {}) {
  return drill_file("examples/policies/" + name + ".yaml", arguments);
}

std::string example_file(const std::string& name) { return source_path("examples/policies/" + name); }

/// A stack file, with the invoice tools, for a policy file that has this text.
class OnePolicy {
 public:
  /// `options` are more keys for the policy's item, and `rest` more lines for the stack file.
  OnePolicy(const std::string& name, const std::string& text, const std::string& options = "",
            const std::string& rest = "") {
    files.write(name, text);
    path_ = files.write("stack.yaml", fmt::format("stack: {{protocol: http, policy: {{file: {}, {}}}}}\n{}\n{}", name,
                                                  options, rest, kInvoiceTools));
  }

  [[nodiscard]] StackFile read() const { return read_stack_file(load_document(path_), path_); }
  [[nodiscard]] Promises promises(size_t tool = 0) const { return read().tools[tool].info.promises; }
  [[nodiscard]] Drill run(const std::string& scenario, const std::string& tool = "get_invoice") const {
    return drill({"run", scenario, "-c", path_, "--tool", tool, "--seed", "7"});
  }
  /// The signals of each of these phases.
  Json signals(const std::string& phases) {
    const Drill drilled =
        run(files.write("s.yaml", "{checks: truthful-outcome, figures: signals, phases: " + phases + "}"));
    return json_at(parse_json(drilled.json), "scenarios.0.runs.0.signals");
  }

  Scratch files;

 private:
  std::string path_;
};

std::string retry_xml(const std::string& attributes,
                      const std::string& condition = "context.Response.StatusCode >= 500") {
  return fmt::format(R"x(<retry condition="@({})" {}><forward-request timeout="2" /></retry>)x", condition, attributes);
}

TEST(PolicyExamples, ACountOfTwoGivesThreeAttempts) {
  EXPECT_THAT(example("apim-retry/faultdrill", {"outage"}).summaries.at("bounded-attempts"),
              StartsWith("at most 3 attempts a call, of 3 promised"));
}

TEST(PolicyExamples, ThreeLayersMultiplyToFortyFiveInEveryReportAndAgainFromHistories) {
  Scratch out;
  const Drill run = example("layers/faultdrill", {"outage", "--out", out / "h", "--junit", out / "x", "--html",
                                                  out / "p", "--markdown", out / "m"});
  EXPECT_EQ(run.summaries.at("bounded-attempts"), "45 attempts for 1 call");
  const Json model = parse_json(run.json)["model"];
  EXPECT_EQ(model["worst_cases"][0]["attempts"], 45);
  EXPECT_EQ(model["worst_cases"][0]["elapsed_s"], 1200);
  for (const std::string& report : {out.read("x"), out.read("p"), out.read("m")})
    EXPECT_THAT(report, HasSubstr("appsettings.json (3) x policy.xml (3) x workflow.json (5)"));
  for (const std::string& report : {run.out, run.json, out.read("x"), out.read("p"), out.read("m")})
    EXPECT_THAT(report, AllOf(HasSubstr("a model of documented behaviour"), HasSubstr("the default policy is the")));
  EXPECT_EQ(parse_json(drill({"check", out / "h"}).json)["model"], model);
}

TEST(PolicyExamples, AHeaderTimeoutStopsSilenceButNotADrippedBody) {
  EXPECT_EQ(example("apim-failover/faultdrill", {"silence", "slow-headers"}).verdicts.at("meets-deadline"), "pass");
  EXPECT_EQ(example("apim-failover/faultdrill", {"dripped-body"}).verdicts.at("meets-deadline"), "fail");
}

TEST(PolicyExamples, AFailoverAfterAnUncertainWriteIsUnsafe) {
  EXPECT_EQ(example("apim-failover/faultdrill", {"failover"}).summaries.at("safe-fallback"),
            "north got a write that west may have applied");
  EXPECT_EQ(example("apim-failover/faultdrill", {"failover", "--tool", "get_invoice"}).verdict, "pass");
}

TEST(PolicyExamples, DotnetDuplicatesAPostUntilUnsafeMethodsAreOff) {
  EXPECT_EQ(example("dotnet/defaults", {"lost-write"}).verdicts.at("no-duplicate-effects"), "fail");
  EXPECT_EQ(example("dotnet/safe-methods", {"lost-write"}).verdicts.at("no-duplicate-effects"), "pass");
}

TEST(PolicyExamples, DotnetWaitsFallInTheDocumentedRanges) {
  Scratch scratch;
  const std::string scenario = scratch.write(
      "s.yaml", "{checks: backs-off, phases: [{script: {status: 503, times: 3}, traffic: {intents: 30}}]}");
  ASSERT_EQ(example("dotnet/defaults", {scenario, "--tool", "get_invoice", "--out", scratch / "h"}).verdict, "pass");
  std::map<int, std::vector<double>> arrivals;
  const std::string history = scratch.read("h/s.get_invoice.jsonl");
  for (const std::string_view line : split(history, '\n')) {
    if (const Json event = parse_json(line); event.contains("target"))
      arrivals[event["intent"]].push_back(event["t"].get<double>() / 1e6);
  }
  std::erase_if(arrivals, [](const auto& intent) { return intent.second.size() != 4; });
  EXPECT_EQ(arrivals.size(), 30U);
  const std::array<double, 3> longest{2.76, 5.67, 8.65};
  constexpr double kLag = 0.25;
  for (const auto& [intent, times] : arrivals) {
    for (size_t retry = 0; retry < 3; ++retry) EXPECT_LT(times[retry + 1] - times[retry], longest[retry] + kLag);
    EXPECT_THAT(times[3] - times[0], AllOf(testing::Gt(5.66), testing::Lt(11.41 + kLag)));
  }
}

TEST(PolicyExamples, TheMcpGatewayOpensAtHalfOfTenWaitsThirtySecondsProbesThreeAndClosesOnTwo) {
  OnePolicy policy("console.yaml", read_file(example_file("mcp-gateway/console/defaults.yaml"), 1 << 20));
  const std::string fail_once = "{script: 503, traffic: {}}";
  // With the healthy call that comes first, the tenth call is the fifth failure.
  const Json seen = policy.signals(fmt::format(
      "[{{traffic: {{intents: 4}}}}, {{script: 503, traffic: {{intents: 6}}}}, {{wait: 29s, traffic: {{}}}}, "
      "{{wait: 1s, script: {{status: 503, delay: 1s}}, traffic: {{concurrency: 5}}}}, "
      "{{wait: 30s, traffic: {{}}}}, {0}, {{traffic: {{}}}}, {{name: two, wait: 30s, traffic: {{intents: 2}}}}, {0}, "
      "{{traffic: "
      "{{}}}}]",
      fail_once));
  std::vector<int> rejections;
  for (const Json& phase : seen) rejections.push_back(phase["fast_rejections"]);
  EXPECT_THAT(rejections, ElementsAre(0, 1, 1, 2, 0, 0, 1, 0, 0, 0));
  EXPECT_EQ(example("mcp-gateway/defaults", {"breaker-trip", "breaker-half-open", "breaker-recovery", "breaker-scope"})
                .verdict,
            "pass");
}

TEST(PolicyExamples, AnAgentThatLoopsStillWaitsOutTheBreaker) {
  const Drill run = example("mcp-gateway/defaults", {"runbook-dry-run"});
  EXPECT_THAT(run.with("fail"), ElementsAre("no-loops"));
  EXPECT_THAT(run.with("inconclusive"), IsEmpty());
}

TEST(PolicyExamples, AFixedAnswerIsUntruthfulUnlessLabelled) {
  const std::vector<std::string> arguments{"--check", "truthful-outcome", "runbook-dry-run"};
  EXPECT_EQ(example("mcp-gateway/fixed", arguments).summaries.at("truthful-outcome"),
            "success, although no attempt succeeded");
  EXPECT_EQ(example("mcp-gateway/labelled", arguments).verdict, "pass");
}

TEST(PolicyExamples, TheRunbooksRuleTripsAndRecoversInSkippedTime) {
  const Drill run = example("runbook/faultdrill", {"breaker-trip", "breaker-recovery"});
  EXPECT_EQ(run.verdict, "pass") << run;
  EXPECT_THAT(run.summaries.at("breaker-opens"), HasSubstr("after 3 faulted calls"));
  EXPECT_GT(json_at(parse_json(run.json), "clock.skipped_s"), 900);
}

TEST(PolicyExamples, TheRunbooksMisspeltSectionGetsASuggestion) {
  const Finished refused =
      faultdrill({"gateway", example_file("runbook/misspelt.xml"), "--backend", "http://127.0.0.1:0", "--port", "0"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, AllOf(HasSubstr("misspelt.xml:1:1"), HasSubstr("did you mean <inbound>?")));
}

TEST(PolicyExamples, TheInvoiceAssistantPassesEveryScenario) {
  const Drill run = example("invoice-assistant/faultdrill");
  EXPECT_EQ(run.verdict, "pass") << run;
  EXPECT_THAT(run.with("skipped"), ElementsAre("kill-switch", "sheds-load"));
}

TEST(PolicyExamples, AwsHoldsEachRouteToItsRateButNamesNoWait) {
  EXPECT_THAT(example("aws/faultdrill", {"overload"}).summaries.at("sheds-load"),
              StartsWith("a rejection with no Retry-After"));
  const OnePolicy policy("stage.yaml", read_file(example_file("aws/cloudformation/stage.yaml"), 1 << 20));
  EXPECT_EQ(policy.promises(0).rate.value_or(Rate()).per_second(), 20);
  EXPECT_EQ(policy.promises(1).burst, 5);
}

/// The middle of each of the first waits, in seconds.
std::vector<double> central_waits(const OnePolicy& policy, int count) {
  const gateway::Policy stages = policy.read().gateway.value_or(gateway::Options()).layers.at(0).policy;
  const gateway::Backoff backoff = stages.flow
                                       ? std::get<gateway::flow::Repeat>(stages.flow->steps.at(0).action).backoff
                                       : stages.retry.value_or(gateway::RetryOptions()).backoff;
  std::vector<double> waits;
  for (int retry = 1; retry <= count; ++retry)
    waits.push_back(std::round(to_seconds(backoff.wait(retry, 0.5, 0.5)) * 1000) / 1000);
  return waits;
}

TEST(Importers, FollowTheDocumentedFormulas) {
  EXPECT_THAT(central_waits({"p.xml", retry_xml(R"(count="5" interval="10" delta="10" max-interval="100")")}, 5),
              ElementsAre(10, 20, 40, 80, 100));
  EXPECT_THAT(central_waits({"p.xml", retry_xml(R"(count="3" interval="2" delta="3" first-fast-retry="true")")}, 3),
              ElementsAre(0, 5, 8));
  EXPECT_THAT(central_waits({"a.json", R"({"Retry": {}})"}, 3), ElementsAre(1.795, 2.186, 4.071));
  EXPECT_THAT(central_waits({"a.json", R"({"Crm:Retry:BackoffType": "linear", "Crm:Retry:MaxDelay": "00:00:05"})"}, 3),
              ElementsAre(2, 4, 5));
  EXPECT_THAT(central_waits({"w.json", R"({"type": "Http", "inputs": {}})"}, 4), ElementsAre(6.25, 11.25, 22.5, 37.5));
  EXPECT_THAT(
      central_waits({"w.json", R"({"retryPolicy": {"type": "exponential", "count": 3, "interval": "PT7S"}})"}, 3),
      ElementsAre(6, 10.5, 21));
}

TEST(Importers, UnderstandTheUsualConditions) {
  using Kinds = std::vector<std::string>;
  const std::vector<std::pair<std::string, Kinds>> cases{
      {"context.Response != null &amp;&amp; context.Response.StatusCode == 429", {"429"}},
      {"context.Response.StatusCode > 501 && context.Response.StatusCode<504", {"502", "503"}},
      {R"x(context.Response?.StatusCode == 503 && !context.Response.StatusReason.Contains("pool)"))x", {"503"}},
      {"new[] {408, 504}.Contains(context.Response.StatusCode)", {"408", "504"}},
      {"context.Request.Method.Equals(&quot;post&quot;, StringComparison.OrdinalIgnoreCase)", {}}};
  for (const auto& [condition, retried] : cases)
    EXPECT_EQ(OnePolicy("p.xml", retry_xml(R"(count="1" interval="1")", condition)).promises().retry_on, retried)
        << condition;
}

TEST(Importers, RunABlockOfStatements) {
  const gateway::Expression value = gateway::apim::parse_value(
      scalar_node(
          R"(@{ var n = 2 + 3 * 4; if (n < 10) { return "few"; } else if (n == 14) return "n" + n; return null; })"),
      {});
  EXPECT_EQ(gateway::text_of(evaluate(value, nullptr).value_or(false)), "n14");
}

TEST(Importers, RetryASendRequestOnTimeoutsToo) {
  const OnePolicy policy("p.xml", R"x(<retry count="3" interval="1"
      condition="@(context.Variables["r"] == null || ((IResponse)context.Variables["r"]).StatusCode == 502)">
    <send-request response-variable-name="r" timeout="3" ignore-error="true"><set-url>https://a.example</set-url></send-request>
  </retry>)x");
  EXPECT_THAT(policy.promises().retry_on, ElementsAre("502", "reset", "timeout"));
  EXPECT_EQ(policy.promises().deadline, 15s);
}

TEST(Importers, ReadUtf16FragmentsAndNamedValues) {
  std::string utf16 = "\xff\xfe";
  for (const char letter : std::string("<backend>\r\n<include-fragment fragment-id='again'/></backend>"))
    utf16 += {letter, '\0'};
  OnePolicy policy("p.xml", utf16, "named_values: {tries: 4}");
  policy.files.write("again.xml", "<fragment>" + retry_xml(R"(count="{{tries}}" interval="1")") + "</fragment>");
  EXPECT_EQ(policy.promises().attempts, 5);
}

TEST(Importers, ExcuseNeitherRetryAfterNorALostBody) {
  const OnePolicy policy("p.xml", retry_xml(R"(count="2" interval="1")"));
  EXPECT_EQ(policy.run("throttling").verdict, "fail");
  EXPECT_EQ(policy.run("outage", "send_invoice").verdicts.at("faithful-retries"), "fail");
}

TEST(Importers, LetWrittenPromisesWin) {
  const Promises promises =
      OnePolicy("a.json", R"({"Retry": {}})", "", "promises: {deadline: 9s, breaker: {opens_after: 2}}").promises();
  EXPECT_EQ(promises.deadline, 9s);
  EXPECT_EQ(promises.attempts, 4);
  EXPECT_EQ(promises.breaker.value_or(BreakerPromise()).open_for, 5s);
  EXPECT_EQ(promises.breaker.value_or(BreakerPromise()).ratio, std::nullopt);
}

TEST(Importers, CountEachInstanceApart) {
  const OnePolicy policy("b.json", read_file(example_file("runbook/backend.json"), 1 << 20), "instances: 2",
                         "promises: {breaker: {opens_after: 3, trips_on: 503}}");
  EXPECT_THAT(policy.run("breaker-trip").summaries.at("breaker-opens"),
              HasSubstr("it opened only after 6 faulted calls"));
}

TEST(Importers, JudgeABreakerThatNo503Opens) {
  const OnePolicy policy("g.yaml", "circuit_breaker: {error_ratio: {status_codes: 429}}");
  for (const char* scenario : {"breaker-half-open", "runbook-dry-run"})
    EXPECT_EQ(policy.run(scenario).verdict, "pass") << scenario;
}

TEST(Importers, SeeAFailureThatOnErrorTurnsIntoSuccess) {
  const OnePolicy policy("p.xml", R"(<on-error><return-response><set-body>[]</set-body></return-response></on-error>)");
  EXPECT_EQ(policy.run("refused").verdicts.at("truthful-outcome"), "fail");
}

TEST(Importers, QueueCallsBeyondThePermits) {
  OnePolicy policy("a.json", R"({"RateLimiter": {"DefaultRateLimiterOptions": {"PermitLimit": 2, "QueueLimit": 3}}})");
  EXPECT_EQ(
      policy.signals("[{script: {delay: 5s}, traffic: {concurrency: 7, exceed_limits: true}}]")[0]["fast_rejections"],
      2);
  EXPECT_EQ(policy.run("crowding").verdict, "pass");
}

TEST(Importers, NameTheLineAndTheFixOfWhatTheyRefuse) {
  const std::vector<std::array<std::string, 4>> cases{
      {"p.xml", "\n" + retry_xml(R"(count="51" interval="1")"), "p.xml:2:", "from 1 to 50"},
      {"p.xml", retry_xml("count=\"1\"\nintervall=\"1\""), "p.xml:2:", "did you mean \"interval\""},
      {"p.xml", retry_xml(R"(count="{{n}}" interval="1")"), "p.xml:1:", "named_values: {n: VALUE}"},
      {"p.xml", retry_xml(R"(count="1" interval="1")", "true &&\ncontext.Response.Statuscode == 1"), "p.xml:2:1",
       "StatusCode"},
      {"p.xml", retry_xml(R"(count="1" interval="1")", std::string(500, '!') + "true"),
       "p.xml:1:", "nested too deeply"},
      {"p.xml", "<inbound>\n<llm-token-limit /></inbound>", "p.xml:2:1", "ignore: [llm-token-limit]"},
      {"p.xml", " ", "p.xml:1:1", "is empty"},
      {"p.xml", "<backend>\n</inbound>", "p.xml:2:1", "</backend>"},
      {"p.xml", "<policies><backend /></policies>", "p.xml:1:11", "never calls the backend"},
      {"p.xml", "<include-fragment fragment-id='p' />", "p.xml:1:1", "include itself"},
      {"b.json", R"({"circuitBreaker": {"rules": [{}, {}]}})", "b.json:1:35", "only one rule"},
      {"a.json", "{\"Retry\": {\n// note\n\"MaxRetries\": 1}}", "a.json:3:1", "MaxRetryAttempts"},
      {"a.json", R"({"Retry": {"Delay": "2"}})", "a.json:1:", "means days"},
      {"a.json", R"({"AttemptTimeout": {"Timeout": "00:00:20"}})", "a.json:1:", "twice"},
      {"a.json", R"({"A": {"Retry": {}}, "B": {"Retry": {}}})", "a.json:1:", "section: \"A\""},
      {"a.json", R"({"Logging": {}})", "a.json:1:", "dotnet-standard"},
      {"w.json", R"({"retryPolicy": {"type": "fixed", "count": 1, "interval": "PT1S"}})", "w.json:1:", "from 5 s"},
      {"w.json", R"({"kind": "Stateless", "retryPolicy": {"type": "fixed", "count": 1, "interval": "PT2M"}})",
       "w.json:1:", "to 60 s"},
      {"g.yaml", "retry: {count: 1, conditions: 5xx}", "g.yaml:1:1", "idempotency_confirmed: true"},
      {"g.yaml", "circuit_breaker: {probes: 2,\n success_threshold: 3}", "g.yaml:2:", "from 1 to 2"},
      {"g.yaml", "{timeout: 2s, circuit_breaker: {slow_call: true}}", "g.yaml:1:", "less than timeout"},
      {"s.yaml", "ThrottlingRateLimit: 5\nThrottlingBurst: 1", "s.yaml:2:1", "ThrottlingBurstLimit"}};
  for (const auto& [name, text, place, hint] : cases) {
    const OnePolicy policy(name, text);
    EXPECT_THAT(error_of([&] { std::ignore = policy.read(); }), AllOf(HasSubstr(place), HasSubstr(hint)));
  }
}

}  // namespace
}  // namespace faultdrill::test
