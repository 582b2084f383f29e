#include <httplib.h>

#include "common/net/http.hpp"
#include "tests/support/matchers.hpp"
#include "tests/support/program.hpp"

namespace faultdrill::test {
namespace {

// httplib has renamed this setting.
void send_targets_as_written(auto& client) {
  if constexpr (requires { client.set_path_encode(false); }) {
    client.set_path_encode(false);
  } else {
    client.set_url_encode(false);
  }
}

/// `serve`, seen through a client that shares no code with it.
class Api {
 public:
  explicit Api(std::string_view file, const std::vector<std::string>& options = {})
      : served_(file, options), client_("127.0.0.1", served_.port()) {
    client_.set_keep_alive(true);
    send_targets_as_written(client_);
  }

  httplib::Response get(const std::string& target, const httplib::Headers& headers = {}) {
    return of(client_.Get(target, headers));
  }
  httplib::Response post(const std::string& target, const std::string& body, const httplib::Headers& headers = {},
                         const std::string& type = "application/json") {
    return of(client_.Post(target, headers, body, type));
  }
  std::vector<int> statuses(int count, const httplib::Headers& headers = {}) {
    std::vector<int> seen(count);
    std::ranges::generate(seen, [&] { return get("/x", headers).status; });
    return seen;
  }

 private:
  /// The status is -1 if the connection failed.
  static httplib::Response of(const httplib::Result& result) { return result ? *result : httplib::Response(); }

  Served served_;
  httplib::Client client_;
};

const httplib::Headers kKey{{"Idempotency-Key", "k1"}};

TEST(Routes, FillTheirAnswerFromTheRequest) {
  Api api(R"(
routes:
  - match: POST /a/{id}
    respond:
      status: 201
      headers: {Location: "/a/{{path.id}}"}
      json: {id: "{{path.id}}", n: "{{body.order.n}}", q: "{{query.q}}", who: "{{header.X-Who}}", commit: "{{commit.id}}"}
)");
  const auto response = api.post("/a/x%22%0D%0Ay?q=1+2", R"({"order": {"n": 5}})", {{"X-Who", "me"}});
  EXPECT_EQ(response.status, 201);
  EXPECT_EQ(response.body, R"({"id":"x\"\r\ny","n":5,"q":"1 2","who":"me","commit":"1"})");
  EXPECT_EQ(response.get_header_value("Location"), "/a/x\"  y");
}

TEST(Routes, ReadFormBodies) {
  Api api(R"(routes: [{match: POST /a, respond: {body: "{{body.to}}"}}])");
  EXPECT_EQ(api.post("/a", "to=a%40b+c", {}, "application/x-www-form-urlencoded").body, "a@b c");
}

TEST(Routes, TheMostSpecificWinsAndOthersGetTheNearest) {
  Api api(
      R"(routes: [{match: "GET /a/{id}", respond: {body: any}}, {match: GET /a/me, respond: {body: me}}, {match: POST /payments}])");
  EXPECT_EQ(api.get("/a/me").body, "me");
  EXPECT_EQ(api.get("/a/you").body, "any");
  const auto stray = api.post("/payment", "{}");
  EXPECT_EQ(stray.status, 404);
  EXPECT_THAT(stray.body, HasSubstr("the nearest is POST /payments"));
}

TEST(Script, TakesItsStepsAndThenHeals) {
  Api api("", {"--script", "[{status: 429, times: 2}, {}, 503]"});
  EXPECT_THAT(api.statuses(6), ElementsAre(429, 429, 200, 503, 200, 200));
}

TEST(Script, RepeatsAndKeepsAPlaceForEachHeaderValue) {
  Api api("routes: [{match: GET /x, script: [500, {}], repeat: true, per: {header: X-Worker}}]");
  EXPECT_THAT(api.statuses(3, {{"X-Worker", "a"}}), ElementsAre(500, 200, 500));
  EXPECT_THAT(api.statuses(2, {{"X-Worker", "b"}}), ElementsAre(500, 200));
}

TEST(Script, KeepsAPlaceForEachKey) {
  Api api("routes: [{match: POST /x, script: 503, per: key}]");
  EXPECT_EQ(api.post("/x", "{}", kKey).status, 503);
  EXPECT_EQ(api.post("/x", "{}", {{"Idempotency-Key", "k2"}}).status, 503);
  EXPECT_EQ(api.post("/x", "{}", kKey).status, 200);
}

TEST(Script, ChanceFollowsTheSeed) {
  const auto draw = [](const std::string& seed) {
    return Api("", {"--script", "{status: 503, chance: 30%, times: forever}", "--seed", seed}).statuses(200);
  };
  const std::vector<int> first = draw("1");
  EXPECT_NEAR(std::ranges::count(first, 503), 60, 25);
  EXPECT_EQ(draw("1"), first);
  EXPECT_NE(draw("2"), first);
}

TEST(Script, StatesRetryAfterInEachForm) {
  Api api("", {"--script",
               "[{status: 429, retry_after: 1500ms}, {status: 503, retry_after: {wait: 1h, as: date}},"
               " {status: 429, retry_after: {wait: 250ms, as: ms}}, {status: 429, retry_after: {raw: soon}}]"});
  EXPECT_EQ(api.get("/").get_header_value("Retry-After"), "2");
  const auto dated = api.get("/");
  const auto time_in = [&](const char* header) {
    return parse_http_date(dated.get_header_value(header)).value_or(WallTime());
  };
  EXPECT_NEAR(to_seconds(time_in("Retry-After") - time_in("Date")), 3600.5, 1);
  EXPECT_EQ(api.get("/").get_header_value("retry-after-ms"), "250");
  EXPECT_EQ(api.get("/").get_header_value("Retry-After"), "soon");
}

TEST(RateLimit, AnswersWithAComputedWait) {
  for (const auto& [kind, wait] : {std::pair("bucket", 1800), {"window", 3600}}) {
    Api api("routes: [{match: GET /x, rate_limit: {rate: 2/1h, kind: " + std::string(kind) + "}}]");
    EXPECT_THAT(api.statuses(3), ElementsAre(200, 200, 429));
    EXPECT_NEAR(std::stoi(api.get("/x").get_header_value("Retry-After")), wait, 60) << kind;
  }
}

const std::string kPayments = R"(routes: [{match: POST /pay, respond: {json: "{{commit.id}}"}, )";

TEST(Ledger, ReplaysAKeyAndRefusesAnotherPayload) {
  Api api(kPayments + "script: {drop: reset, commit: true}}]");
  EXPECT_EQ(api.post("/pay", R"({"a":1,"b":2})", kKey).status, -1);
  const auto again = api.post("/pay", R"({ "b": 2, "a": 1 })", kKey);
  EXPECT_EQ(again.body, "\"1\"");
  EXPECT_EQ(again.get_header_value("Idempotent-Replayed"), "true");
  EXPECT_EQ(api.post("/pay", R"({"a":2})", kKey).status, 422);
  EXPECT_EQ(api.post("/pay", R"({"a":1,"b":2})").body, "\"2\"");
}

TEST(Ledger, OnlyACommitStoresAKey) {
  Api api(kPayments + "script: 503}]");
  EXPECT_EQ(api.post("/pay", "1", kKey).status, 503);
  EXPECT_EQ(api.post("/pay", "2", kKey).body, "\"1\"");
}

TEST(Ledger, TakesTheKeyFromABodyFieldOrIgnoresIt) {
  Api by_field(kPayments + "idempotency: request_id, volatile: at}]");
  EXPECT_EQ(by_field.post("/pay", R"({"request_id":"r","at":1})").body, "\"1\"");
  EXPECT_EQ(by_field.post("/pay", R"({"request_id":"r","at":2})").body, "\"1\"");
  Api without(kPayments + "idempotency: none}]");
  EXPECT_EQ(without.post("/pay", "{}", kKey).body, "\"1\"");
  EXPECT_EQ(without.post("/pay", "{}", kKey).body, "\"2\"");
}

TEST(Ledger, ALateWriteIsPendingAndMissingUntilItLands) {
  Api api(kPayments +
          R"(lookup: "GET /pay/{key}", script: [{drop: close, commit: 1h}, {drop: close, commit: 50ms}]}])");
  api.post("/pay", "{}", kKey);
  EXPECT_EQ(api.post("/pay", "{}", {{"Idempotency-Key", "k2"}}).status, -1);
  EXPECT_EQ(api.post("/pay", "{}", kKey).status, 409);
  EXPECT_EQ(api.get("/pay/k1").status, 404);
  EXPECT_TRUE(eventually([&] { return api.get("/pay/k2").body == "\"2\""; }));
}

TEST(Ledger, ALookupMayAnswerInItsOwnWay) {
  Api api(
      R"(routes: [{match: "POST /a/{id}/sends", lookup: "GET /a/{id}/sends", found: {json: [1]}, missing: {json: []}}])");
  api.post("/a/1/sends", "{}");
  EXPECT_EQ(api.get("/a/1/sends").body, "[1]");
  const auto missing = api.get("/a/2/sends");
  EXPECT_EQ(missing.status, 200);
  EXPECT_EQ(missing.body, "[]");
}

}  // namespace
}  // namespace faultdrill::test
