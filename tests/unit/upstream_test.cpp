#include <fmt/format.h>

#include "common/base/text.hpp"
#include "common/net/authority.hpp"
#include "common/net/http_client.hpp"
#include "common/net/http_server.hpp"
#include "common/net/waiting.hpp"
#include "fakebackend/upstream/repeats.hpp"
#include "tests/support/control.hpp"
#include "tests/support/drill.hpp"
#include "tests/support/matchers.hpp"
#include "tests/support/raw_client.hpp"

// HTTPS, upstreams and streams. A second `serve` plays the upstream, so its ledger shows what reached it.
namespace faultdrill::test {
namespace {

using End = RawClient::End;

std::string url_of(const Served& served) { return fmt::format("http://127.0.0.1:{}", served.port()); }

RawClient::Received send(const Served& served, const std::string& line, const std::string& headers = "",
                         Duration per_read = 30s) {
  const RawClient client(served.port());
  client.send(line + " HTTP/1.1\r\nHost: front\r\nConnection: close\r\n" + headers + "\r\n");
  return client.receive("", per_read);
}

Task<> echo(HttpExchange& exchange) {
  exchange.respond(json_response(200, exchange.request().body));
  co_return;
}

Task<> pass_time(Loop& loop, Duration duration) { co_await sleep_for(loop, duration); }

TEST(Tls, CarriesALargeBodyAfterTheClockHasJumpedForDays) {
  Loop loop;
  loop.skip_idle_time([](Duration) {});
  const HttpServer server(loop, {.tls = true}, {echo});
  loop.run(pass_time(loop, 24h * 30));
  HttpClient client(loop, server.address());
  const std::string large(3 << 20, 'x');
  Task<HttpResult> sending = client.send({.method = "POST", .target = "/", .body = large});
  loop.run(wait_for(loop, sending, loop.now() + 1h));
  ASSERT_FALSE(sending.running());
  EXPECT_TRUE(sending.result().response.body == large);
}

TEST(Tls, RefusesAPeerThatItCannotVerify) {
  Loop loop;
  const auto failure = [&](const Address& address) {
    return error_of([&] { loop.run(Stream::connect(loop, address)); });
  };
  const HttpServer secure(loop, {.tls = true}, {echo});
  const uint16_t port = secure.address().port;
  EXPECT_EQ(failure({"localhost", port, true, own_ca_file()}), "");
  EXPECT_THAT(failure({"127.0.0.1", port, true}), AllOf(HasSubstr("certificate verify failed"), HasSubstr("\"ca\"")));
  // Another name for loopback, which the certificate does not list.
  EXPECT_THAT(failure({"127.1", port, true, own_ca_file()}), HasSubstr("hostname mismatch"));
  const HttpServer plain(loop, {}, {[](HttpExchange& exchange) { return echo(exchange); }});
  EXPECT_THAT(failure({"127.0.0.1", plain.address().port, true}), HasSubstr("write http://"));
}

TEST(Tls, PutsNoKeyOnDisk) {
  for (const auto& file : std::filesystem::directory_iterator(own_ca_file().parent_path()))
    EXPECT_THAT(read_file(file.path(), 1 << 24), AllOf(HasSubstr("BEGIN CERTIFICATE"), Not(HasSubstr("PRIVATE KEY"))));
}

TEST(Tls, LeavesTheVerdictsOnWireFaultsAsTheyAre) {
  const std::string stack = gateway_stack("{deadline: 4s, retry: {attempts: 3, writes: always}}", "{deadline: 5s}");
  const std::vector<std::string> scenarios{"lost-write", "cut-body", "dripped-body", "refused"};
  const Drill secure = drill_text("backend: {tls: true}\n" + stack, scenarios);
  EXPECT_EQ(secure.verdicts, drill_text(stack, scenarios).verdicts) << secure;
  EXPECT_THAT(secure.with("fail"), Contains("no-duplicate-effects"));
  EXPECT_THAT(secure.with("pass"), Contains("meets-deadline"));
}

struct Passing {
  std::string name;
  size_t commits;
};

class StepBeforeUpstream : public testing::TestWithParam<Passing> {};

TEST_P(StepBeforeUpstream, ReachesItOnlyIfItCommits) {
  const Controlled real("");
  const Controlled front("", {"--upstream", url_of(real), "--script", GetParam().name});
  send(front, "POST /pay");
  EXPECT_TRUE(eventually([&] { return front.counter("pending_commits") == 0; }));
  EXPECT_EQ(real.counter("requests"), GetParam().commits);
  EXPECT_EQ(front.counter("commits"), GetParam().commits);
}

INSTANTIATE_TEST_SUITE_P(Upstream, StepBeforeUpstream,
                         testing::Values(Passing{"{}", 1}, Passing{"503", 0}, Passing{"reset", 0},
                                         Passing{"{commit: false}", 0}, Passing{"{status: 503, commit: true}", 1},
                                         Passing{"{drop: reset, commit: true}", 1},
                                         Passing{"{drop: close, commit: 200ms}", 1},
                                         Passing{"{drop: close, at: body}", 1}),
                         kByName);

TEST(Upstream, CommitsWhatItAcceptsAndNothingElse) {
  const Served real("", {"--script", "[201, 422, 500, 307, 303, {delay: 300ms}]"});
  const Controlled front("", {"--upstream", url_of(real)});
  for (const auto& [status, commits] :
       std::vector<std::pair<int, size_t>>{{201, 1}, {422, 1}, {500, 1}, {307, 1}, {303, 2}}) {
    EXPECT_EQ(fetch(front.port(), "POST /pay").status, status);
    EXPECT_EQ(front.counter("commits"), commits) << status;
  }
  EXPECT_EQ(send(front, "POST /pay", "", 20ms).end, End::timeout);
  EXPECT_TRUE(eventually([&] { return front.counter("commits") == 3; })) << "the client had hung up";
}

TEST(Upstream, IsReachedAsAProxyWouldReachIt) {
  const Served real(R"(routes:
  - match: GET /v1/a
    respond:
      json: {q: "{{query.q}}", host: "{{header.Host}}", kept: "{{header.X-Kept}}", hop: "{{header.X-Hop}}{{header.TE}}"}
      headers: {Location: "http://{{header.Host}}/v1/b?c=1", Content-Location: /v1/b, Keep-Alive: timeout=5}
)");
  const Served front("routes: [{match: GET /other}]", {"--upstream", url_of(real) + "/v1/"});
  const RawClient client(front.port());
  client.send(
      "GET /a?q=x%20y HTTP/1.1\r\nHost: front\r\nConnection: close, X-Hop\r\nX-Hop: 1\r\nTE: trailers\r\nX-Kept: "
      "2\r\n\r\n");
  EXPECT_THAT(client.receive().bytes,
              AllOf(EndsWith(fmt::format(R"({{"q":"x y","host":"127.0.0.1:{}","kept":"2","hop":""}})", real.port())),
                    HasSubstr("\r\nLocation: http://front/b?c=1\r\n"), HasSubstr("Content-Location: /b\r\n"),
                    Not(HasSubstr("Keep-Alive"))));
  EXPECT_THAT(send(front, "HEAD /a").bytes, AllOf(Not(HasSubstr("Content-Length: 0")), EndsWith("\r\n\r\n")));
}

TEST(Upstream, OverHttpsIsVerified) {
  Served real("", {"--tls"});
  const std::string said = real.process().out();
  const std::string ca(trim(said.substr(said.find("\nca ") + 4)));
  const std::string url = fmt::format("https://localhost:{}", real.port());
  EXPECT_EQ(fetch(Served("", {"--upstream", url, "--upstream-ca", ca}).port(), "GET /x").status, 200);
  const Fetched distrusted = fetch(Served("", {"--upstream", url}).port(), "GET /x");
  EXPECT_EQ(distrusted.status, 502);
  EXPECT_THAT(distrusted.body, HasSubstr("certificate verify failed"));
}

TEST(Upstream, ThatIsDownIsNamedAsTheCause) {
  const PortClaim unused;
  const Drill run = drill_text(
      fmt::format("backend: {{upstream: 'http://127.0.0.1:{}'}}\n", unused.port()) + gateway_stack("{}"), {"outage"});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err,
              HasSubstr(fmt::format("the upstream http://127.0.0.1:{}: the connection was refused", unused.port())));
}

/// One lost write, through a gateway that sends it again under its key.
Drill lose_a_write(const std::string& write_route) {
  const Served real("routes: [{match: 'GET /*'}, {match: 'POST /*', " + write_route + "}]");
  Scratch files;
  const std::string scenario = files.write("lost.yaml", R"(tools: write
watch: 10ms
phases: [{script: {drop: reset, commit: true}, traffic: {}}]
checks: [no-duplicate-effects, truthful-outcome]
)");
  const std::string policy = "{attempt_timeout: 1s, retry: {attempts: 2, backoff: 1ms}, idempotency_key: true}";
  const Drill run = drill_text("backend: {upstream: '" + url_of(real) + "'}\n" + gateway_stack(policy),
                               {scenario, "--out", files / "out"});
  EXPECT_EQ(drill({"check", files / "out"}).verdicts, run.verdicts);
  EXPECT_THAT(run.out + run.err, HasSubstr("passed on to an upstream"));
  return run;
}

TEST(Upstream, DecidesWhetherAKeyIsHonoured) {
  EXPECT_EQ(lose_a_write("respond: {json: {ok: true}}").verdict, "pass");
  EXPECT_EQ(
      lose_a_write("idempotency: none, respond: {json: {id: '{{commit.id}}'}}").verdicts.at("no-duplicate-effects"),
      "fail");
  const Drill unclear = lose_a_write("idempotency: none, respond: {json: {ok: true, invoice: '{{token}}', id: 1}}");
  EXPECT_THAT(unclear.with("pass"), ElementsAre("truthful-outcome")) << unclear;
}

TEST(Upstream, ThatFailsOrIsSlowIsNotBlamedOnTheStack) {
  for (const std::string step : {"503", "reset", "{delay: 1500ms}"}) {
    const Drill run = lose_a_write("script: [{}, {}, " + step + "]");
    EXPECT_THAT(run.with("inconclusive"), ElementsAre("no-duplicate-effects", "truthful-outcome")) << run;
    EXPECT_THAT(run.summaries.at("truthful-outcome"), StartsWith("the upstream http://"));
  }
}

TEST(Upstream, AnswersToARepeatedKeyShowWhatBecameOfIt) {
  using Kind = Repeats::Kind;
  struct Case {
    std::string other, first, again;
    Kind kind;
  };
  const std::vector<Case> cases{
      {"", R"({"id":1})", R"({"id":1})", Kind::replay},
      {"", R"({"id":1})", R"({"id":2})", Kind::fresh},
      {"", R"({"account_id":7})", R"({"account_id":7})", Kind::unclear},
      {R"({"id":7})", R"({"id":7})", R"({"id":7})", Kind::unclear},
      {R"({"row":1})", R"({"row":2})", R"({"row":2})", Kind::replay},
      {R"({"row":1})", R"({"row":2})", R"({"row":3})", Kind::fresh},
      {R"({"ok":true})", R"({"ok":true})", R"({"ok":true})", Kind::unclear},
      {R"({"ok":true})", R"({"ok":true})", R"({"ok":true,"duplicate":true})", Kind::replay},
      {R"({"id":"s-token1"})", R"({"id":"s-token2"})", R"({"id":"s-token2"})", Kind::unclear},
      {R"({"on":"09:00:01"})", R"({"on":"09:00:02"})", R"({"on":"09:00:02"})", Kind::unclear},
      {R"({"id":1,"request_id":1})", R"({"id":2,"request_id":2})", R"({"id":2,"request_id":3})", Kind::replay},
      {R"({"id":1,"sends":1})", R"({"id":2,"sends":1})", R"({"id":2,"sends":2})", Kind::unclear},
      {"sent token1 as 1", "sent token2 as 2", "sent token2 as 2", Kind::replay},
      {"", "", "", Kind::unclear},
  };
  for (const Case& each : cases) {
    Repeats repeats;
    const auto classify = [&](const std::string& token, const std::string& body) {
      return repeats.classify("send", token, {.target = "/invoices/" + token}, json_response(200, body));
    };
    if (!each.other.empty()) classify("token1", each.other);
    EXPECT_EQ(classify("token2", each.first), Kind::fresh);
    EXPECT_EQ(classify("token2", each.again), each.kind) << each.first << each.again;
  }
}

TEST(Upstream, BadKeysAreLocated) {
  const auto error = [](const std::string& backend) {
    return drill_text("backend: " + backend + "\n" + gateway_stack("{}")).err;
  };
  EXPECT_THAT(error("{upstream: sandbox.local}"),
              AllOf(HasSubstr("stack.yaml:1:21"), HasSubstr("an upstream is a URL")));
  EXPECT_THAT(error("{upstream: 'https://localhost', ca: stack.yaml}"), HasSubstr("is not a file of certificates"));
  EXPECT_THAT(error("{}\nbackends: [a]"), HasSubstr("both a backend and backends"));
}

const std::string kStream = R"(routes:
  - match: GET /events
    respond: {events: [one, {event: delta, data: {n: "{{query.n}}"}}, "two\nlines", "[DONE]"], interval: 5ms}
  - match: GET /lines
    respond: {chunks: [{n: 1}, {n: 2}]}
)";

/// The parameter is whether the stream comes from an upstream.
class Streamed : public testing::TestWithParam<bool> {
 protected:
  static RawClient::Received under(const std::string& step, Duration per_read = 30s) {
    if (!GetParam()) return send(Served(kStream, {"--script", step}), "GET /events?n=7", "", per_read);
    const Served real(kStream);
    return send(Served("", {"--upstream", url_of(real), "--script", step}), "GET /events?n=7", "", per_read);
  }
  static inline const std::string kFirstTwo =
      "\r\n\r\nb\r\ndata: one\n\n\r\n1e\r\nevent: delta\ndata: {\"n\":\"7\"}\n\n\r\n";
  static inline const std::string kRest = "17\r\ndata: two\ndata: lines\n\n\r\ne\r\ndata: [DONE]\n\n\r\n0\r\n\r\n";
};

TEST_P(Streamed, ComesEventByEvent) {
  for (const char* step : {"{}", "{stall: 50ms, after: 1}"}) {
    EXPECT_THAT(under(step).bytes,
                AllOf(HasSubstr("Content-Type: text/event-stream\r\n"), HasSubstr("Transfer-Encoding: chunked\r\n"),
                      Not(HasSubstr("Content-Length")), EndsWith(kFirstTwo + kRest)));
  }
}

TEST_P(Streamed, BreaksAfterSoManyEvents) {
  for (const auto& [drop, end] : {std::pair("reset", End::rst), {"close", End::fin}, {"hang", End::timeout}}) {
    const auto got = under(fmt::format("{{drop: {}, after: 2}}", drop), end == End::timeout ? 1s : 30s);
    EXPECT_THAT(got.bytes, EndsWith(kFirstTwo)) << drop;
    EXPECT_EQ(got.end, end) << drop;
  }
  EXPECT_THAT(under("{drop: close, after: 9}").bytes, EndsWith("data: lines\n\n\r\n")) << "the last event is kept back";
}

TEST_P(Streamed, MeetsTheOtherFaults) {
  EXPECT_THAT(under("{drop: close, at: body}").bytes, AllOf(HasSubstr("data: one"), Not(HasSubstr("lines"))));
  EXPECT_THAT(under("503").bytes, AllOf(StartsWith("HTTP/1.1 503"), EndsWith("Unavailable\"}}")));
  EXPECT_THAT(under("{json: [1]}").bytes, EndsWith("\r\n\r\n[1]"));
  const auto dripped = under("{slow_body: 200ms}");
  EXPECT_THAT(dripped.bytes, EndsWith(kRest));
}

INSTANTIATE_TEST_SUITE_P(OwnOrUpstream, Streamed, testing::Bool());

TEST(Stream, EndsWithTheConnectionForAnOldClient) {
  const Served served(kStream);
  const RawClient client(served.port());
  client.send("GET /lines HTTP/1.0\r\nConnection: keep-alive\r\n\r\n");
  EXPECT_THAT(client.receive().bytes,
              AllOf(HasSubstr("application/x-ndjson"), EndsWith("\r\n\r\n{\"n\":1}\n{\"n\":2}\n")));
}

}  // namespace
}  // namespace faultdrill::test
