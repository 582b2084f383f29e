#include <httplib.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "common/base/url.hpp"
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

/// The URL that `faultdrill gateway` prints.
Url url_of(const Child& gateway) {
  EXPECT_TRUE(eventually([&] { return contains(gateway.out(), "\n"); }));
  const std::string out = gateway.out();
  return parse_url(split(split(out, '\n').front(), ' ').back()).value_or(Url());
}

std::string backend_url(const Served& backend) { return Address{.port = backend.port()}.url(); }

TEST(GatewayCommand, IsAProxyThatStopsOnASignal) {
  Scratch scratch;
  const Served backend("routes: [{match: GET /v1/total, script: [503, 503], respond: {body: twelve}}]");
  Child gateway({program_path(), "gateway", scratch.write("p.yaml", "retry: {backoff: 1ms}"), "--port", "0",
                 "--backend", backend_url(backend) + "/v1/"});
  const auto answer = httplib::Client(url_of(gateway).address.url()).Get("/total");
  ASSERT_TRUE(answer);
  EXPECT_EQ(answer->body, "twelve");
  gateway.signal(SIGTERM);
  EXPECT_EQ(gateway.wait().status, 0);
}

TEST(GatewayCommand, TakesGoodEditsKeepsItsCircuitAndOutlivesBadOnes) {
  Scratch scratch;
  const Served backend("routes: [{match: GET /a, script: [500]}]");
  const auto edit = [&](const std::string& more) {
    return scratch.write("g.yaml", "circuit_breaker: {minimum_requests: 1, duration: 600s, " + more + "}");
  };
  const Child gateway({"/bin/sh", "-c", R"(exec "$@" 2>"$0")", scratch.write("log", ""), program_path(), "gateway",
                       edit(""), "--port", "0", "--backend", backend_url(backend)});
  httplib::Client client(url_of(gateway).address.url());
  const auto status = [&] {
    const auto answer = client.Get("/a");
    return answer ? answer->status : 0;
  };
  EXPECT_EQ(status(), 500);
  EXPECT_EQ(status(), 503);
  edit("fallback: {json: [], status: 203}");
  EXPECT_TRUE(eventually([&] { return status() == 203; }));
  edit("probes: 11");
  EXPECT_TRUE(eventually([&] { return contains(scratch.read("log"), "from 1 to 10"); }));
  EXPECT_EQ(status(), 203);
  edit("enabled: false");
  EXPECT_TRUE(eventually([&] { return status() == 200; }));
}

TEST(GatewayCommand, PassesOnAnUnbufferedBodyAsItArrives) {
  Scratch scratch;
  const Served backend("routes: [{match: GET /a, respond: {body: abcd}, script: [{}, {drop: close, at: body}]}]");
  const Child gateway({program_path(), "gateway",
                       scratch.write("p.xml", R"(<forward-request buffer-response="false" />)"), "--port", "0",
                       "--backend", backend_url(backend)});
  httplib::Client client(url_of(gateway).address.url());
  std::string received;
  const auto receive = [&](const char* bytes, size_t size) { return !received.append(bytes, size).empty(); };
  EXPECT_TRUE(client.Get("/a", receive));
  EXPECT_FALSE(client.Get("/a", receive));
  EXPECT_EQ(received, "abcdab");
}

TEST(GatewayCommand, ServesAStackFilesToolsOverMcp) {
  const Served backend("routes: [{match: GET /invoices/7, respond: {body: seven}}]");
  const Child gateway({program_path(), "gateway", "-c", source_path("examples/gateway/sound.yaml"), "--port", "0",
                       "--backend", "crm=" + backend_url(backend)});
  const Url url = url_of(gateway);
  const auto answer = httplib::Client(url.address.url())
                          .Post(url.target, {{"Accept", "application/json, text/event-stream"}},
                                R"({"jsonrpc": "2.0", "id": 1, "method": "tools/call",
                                    "params": {"name": "get_invoice", "arguments": {"id": "7"}}})",
                                "application/json");
  ASSERT_TRUE(answer);
  EXPECT_EQ(json_at(parse_json(answer->body), "result.content.0.text"), "seven");
}

}  // namespace
}  // namespace faultdrill::test
