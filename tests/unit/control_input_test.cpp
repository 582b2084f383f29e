#include <gmock/gmock.h>

#include <set>

#include "common/config/document.hpp"
#include "fakebackend/control/access.hpp"
#include "fakebackend/control/api.hpp"
#include "tests/support/control.hpp"
#include "tests/support/raw_client.hpp"

namespace faultdrill::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kTwoRoutes = "routes: [{name: pay, match: POST /payments}, {match: '* /any'}]";

TEST(ControlInput, BadRequestsNameTheirCauseAndChangeNothing) {
  const Controlled server(kTwoRoutes);
  const Json before = server.ask("GET /status");
  const std::vector<std::tuple<std::string, std::string, int, std::string>> cases{
      {"PUT /script", "script: {staus: 503}", 400, R"(did you mean "status"?)"},
      {"PUT /script", "{route: pya, script: 503}", 404, R"(there is no route "pya")"},
      {"PUT /script", "", 400, "this sets no fault"},
      {"PUT /script", "script: \xff", 400, "not UTF-8"},
      {"PUT /script?sesion=a", "script: 503", 400, R"(did you mean "session"?)"},
      {"PUT /script?session=a", "script: 503", 404, R"(there is no session "a")"},
      {"PUT /routes", "routes: [{match: GET /a}, {match: 7}]", 400, "body:1:"},
      {"PUT /routes", "routes: [{match: GET /a, name: a}, {match: GET /b, name: a}]", 400, "a name of its own"},
      {"PUT /routes", "{routes: [], checks: breaker-opens}", 400, "serve has no check"},
      {"PUT /routes", std::string(100'000, '['), 400, "body:1:"},
      {"PUT /routes", std::string((4 << 20) + 1, ' '), 413, "limit of 4 MB"},
      {"POST /heal", "route: pay", 400, "takes no body"},
      {"POST /sessions", "name: ../up", 400, "letters, digits"},
      {"POST /sessions", "port: " + std::to_string(server.port()), 400, "cannot listen"},
      {"DELETE /sessions/default", "", 409, "cannot be deleted"},
      {"POST /calls", "", 400, R"(needs "route")"},
      {"POST /calls", "route: '* /any'", 400, "takes any method"},
      {"POST /calls/fd0/end", "outcome: success", 404, "no open call"},
      {"POST /calls/fd0/end", "", 400, R"(needs the key "outcome")"},
      {"GET /history?limit=0", "", 400, "from 1 to 10000"},
      {"GET /history?from=-1", "", 400, "whole number"},
      {"GET /history?event=comit", "", 400, R"(did you mean "commit"?)"},
      {"GET /verdict?check=no-loops", "", 400, "has no check"},
      {"GET /heal", "", 405, "takes POST"},
      {"GET /page/none.js", "", 404, "no such file"},
      {"POST /" + std::string(8000, 'a'), "", 404, "the nearest is"},
  };
  for (const auto& [line, body, status, message] : cases) {
    const Fetched answer = fetch(server.control_port(), line, body);
    ASSERT_EQ(answer.status, status) << line << answer.body;
    EXPECT_THAT(answer.json()["error"]["message"].get<std::string>(), HasSubstr(message)) << line;
  }
  EXPECT_EQ(server.ask("GET /status"), before);
}

TEST(ControlInput, TakesRequestsAsCurlSendsThem) {
  const Controlled server(kTwoRoutes);
  const RawClient no_length(server.control_port());
  no_length.send("POST /heal HTTP/1.1\r\nHost: localhost\r\n\r\n");
  EXPECT_THAT(no_length.receive().bytes, HasSubstr("200 OK"));
  const Pairs form{{"Content-Type", "application/x-www-form-urlencoded"}};
  EXPECT_EQ(fetch(server.control_port(), "PUT /script", "script: 503" + std::string(20'000, ' '), form).status, 200);
}

TEST(ControlInput, AForeignHostOrOriginIsRefused) {
  const Controlled server(kTwoRoutes, {"--allow-host", "drill.test"});
  const auto status_with = [&](const Pairs& headers) {
    return fetch(server.control_port(), "POST /reset", "", headers).status;
  };
  for (const char* host : {"other.test", "127.0.0.1.other.test", "localhost@other.test", "drill.test.other.test:80"})
    EXPECT_EQ(status_with({{"Host", host}}), 403) << host;
  for (const char* origin : {"http://other.test", "null", "http://127.0.0.1:1"})
    EXPECT_EQ(status_with({{"Origin", origin}}), 403) << origin;
  EXPECT_EQ(server.ask("GET /status")["history"]["id"], 1);
  for (const std::string host : {"localhost:9", "[::1]:9", "Drill.Test"})
    EXPECT_EQ(status_with({{"Host", host}, {"Origin", "http://" + host}}), 200) << host;
}

TEST(ControlInput, ATokenGuardsAllButHealthAndThePagesFiles) {
  const Controlled server(kTwoRoutes, {"--control-token", "open-sesame"});
  for (const control::Endpoint& endpoint : control::endpoints()) {
    const bool is_open =
        endpoint.route == "GET /" || endpoint.route == "GET /health" || contains(endpoint.route, "/page/");
    EXPECT_EQ(fetch(server.control_port(), endpoint.route).status != 401, is_open) << endpoint.route;
  }
  const auto status_with = [&](const char* value) {
    return fetch(server.control_port(), "GET /status", "", {{"Authorization", value}}).status;
  };
  for (const char* wrong : {"Bearer", "Bearer open", "Bearer open-sesameopen-sesame", "open-sesame"})
    EXPECT_EQ(status_with(wrong), 401) << wrong;
  EXPECT_EQ(status_with("Bearer open-sesame"), 200);
}

TEST(ControlInput, ItDoesNotListenOffLoopbackWithoutAToken) {
  const control::Access access{.address = {"0.0.0.0"}};
  EXPECT_THAT([&] { access.require_safe(); }, testing::ThrowsMessage<Error>(HasSubstr("needs a token")));
  EXPECT_NO_THROW((control::Access{{"0.0.0.0"}, "open-sesame"}.require_safe()));
}

TEST(ControlInput, OddTextStaysTextAndCredentialsAppearNowhere) {
  const Controlled server(R"(routes: [{name: "<b>\e[31m", match: POST /payments}])");
  const std::string token = server.ask("POST /calls")["token"];
  const Pairs credentials{{"Authorization", "Bearer SECRET-one"}, {"Cookie", "sid=SECRET-two"}};
  for (int sent = 0; sent < 2; ++sent)
    fetch(server.port(), "POST /payments?api_key=SECRET-three", token + " </script>\x01\xff SECRET-one", credentials);
  server.ask("POST /calls/" + token + "/end", "{outcome: failure, text: 'sent SECRET-two'}");

  EXPECT_EQ(server.ask("GET /ledger")["commits"][0]["request"]["body"],
            token + " </script>\x01\xef\xbf\xbd [redacted]");
  EXPECT_EQ(server.ask("GET /verdict")["verdict"], "fail");
  for (const char* line : {"GET /history", "GET /ledger", "GET /verdict", "GET /sessions", "GET /metrics"}) {
    const std::string body = fetch(server.control_port(), line).body;
    EXPECT_THAT(body, Not(HasSubstr("SECRET"))) << line;
    EXPECT_EQ(body.find_first_of("\x01\x1b\xff"), std::string::npos) << line;
  }
}

using Names = std::set<std::string>;

Names keys_of(const Json& object) {
  Names keys;
  for (const auto& item : object.items()) keys.insert(item.key());
  return keys;
}

class OpenApi : public testing::Test {
 protected:
  [[nodiscard]] const Json& resolved(const Json& value) const {
    return value.contains("$ref") ? spec_.at(Json::json_pointer(value["$ref"].get<std::string>().substr(1))) : value;
  }
  [[nodiscard]] const Json& operation(std::string_view route) const {
    return spec_.at("paths").at(std::string(split(route, ' ')[1])).at(lower(split(route, ' ')[0]));
  }
  [[nodiscard]] const Json& schema_of(const Json& message) const {
    return resolved(resolved(message).at("content").at("application/json").at("schema"));
  }

  void expect_same_keys(const Json& schema, const Json& value) const {
    if (value.is_array() && schema.contains("items")) expect_same_keys(resolved(schema["items"]), value.at(0));
    if (!schema.contains("properties") || schema.contains("additionalProperties")) return;
    EXPECT_EQ(keys_of(schema["properties"]), keys_of(value));
    for (const auto& item : value.items())
      expect_same_keys(resolved(schema["properties"].at(item.key())), item.value());
  }

  const Json spec_ = load_document(source_path("docs/openapi.yaml")).to_json();
};

TEST_F(OpenApi, ListsEachEndpointWithItsParametersAndFields) {
  size_t described = 0;
  for (const Json& path : spec_["paths"]) described += path.size();
  EXPECT_EQ(described, control::endpoints().size());
  for (const control::Endpoint& endpoint : control::endpoints()) {
    SCOPED_TRACE(endpoint.route);
    const Json& said = operation(endpoint.route);
    Names query;
    for (const Json& parameter : said.value("parameters", Json::array())) {
      if (resolved(parameter)["in"] == "query") query.insert(resolved(parameter)["name"]);
    }
    EXPECT_EQ(query, Names(endpoint.query.begin(), endpoint.query.end()));
    EXPECT_EQ(said.contains("security"), endpoint.open);
    ASSERT_EQ(said.contains("requestBody"), endpoint.body != nullptr);
    if (!endpoint.body) continue;
    Names fields;
    for (const Field& field : endpoint.body->fields) fields.emplace(field.name);
    EXPECT_EQ(keys_of(schema_of(said["requestBody"])["properties"]), fields);
  }
}

TEST_F(OpenApi, DescribesTheAnswers) {
  const Controlled server("routes: [{match: POST /payments}]");
  fetch(server.port(), "POST /payments");
  for (const char* line : {"GET /health", "GET /status", "POST /sessions", "GET /sessions", "GET /history",
                           "GET /ledger", "POST /calls", "POST /heal"}) {
    SCOPED_TRACE(line);
    const Fetched answer = fetch(server.control_port(), line);
    expect_same_keys(schema_of(operation(line)["responses"].at(std::to_string(answer.status))), answer.json());
  }
}

}  // namespace
}  // namespace faultdrill::test
