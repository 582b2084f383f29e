#include <nlohmann/json.hpp>

#include "common/base/text.hpp"
#include "common/config/document.hpp"
#include "tests/support/drill.hpp"
#include "tests/support/matchers.hpp"

namespace faultdrill::test {
namespace {

using Words = std::vector<std::string>;

Words operator+(Words left, const Words& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

class Init : public testing::Test {
 protected:
  Finished init(const Words& arguments) { return faultdrill(Words{"init", "-c", path_} + arguments); }

  /// On tests/stacks/assorted.py, with these of its tools.
  Finished study(const Words& tools, const Words& options = {}) {
    return init(options +
                Words{"--backend-env", "API_URL", "--env", "CALLS=" + folder_ / "calls", "--", "/usr/bin/python3",
                      source_path("tests/stacks/assorted.py")} +
                tools);
  }

  Drill run(const Words& arguments) { return drill(Words{"run", "-c", path_, "--seed", "1"} + arguments); }
  [[nodiscard]] bool wrote() const { return std::filesystem::exists(path_); }
  [[nodiscard]] std::string text() const { return folder_.read("stack.yaml"); }
  [[nodiscard]] std::string calls() const {
    return std::filesystem::exists(folder_ / "calls") ? folder_.read("calls") : "";
  }
  [[nodiscard]] Json file() const { return load_document(path_).to_json(); }
  /// A value of the written file.
  [[nodiscard]] std::string at(std::string_view path) const { return json_text(json_at(file(), path)); }

  Scratch folder_;
  std::string path_ = folder_ / "stack.yaml";
};

TEST_F(Init, CallsOnlyReadsAndLeavesTheRestAsComments) {
  const Finished made = study({"echo", "send_invoice", "peek", "get_invoice", "get_invoice_again"});
  ASSERT_EQ(made.status, 0) << made.err;
  EXPECT_EQ(file()["tools"], parse_json(R"({
    "get_invoice": {"arguments": {"id": "{{token}}"}, "backend": "GET /invoices/{id}"},
    "get_invoice_again": {"arguments": {"id": "{{token}}"}, "backend": "GET /invoices/{id}", "volatile": ["timestamp"]}})"));
  EXPECT_THAT(text(), AllOf(HasSubstr("# send_invoice:"), HasSubstr("seems to write"), HasSubstr("did not reach")));
  EXPECT_THAT(calls(), Not(HasSubstr("send_invoice")));
  EXPECT_EQ(std::ranges::count(split(calls(), '\n'), "peek"), 1);
  EXPECT_EQ(run({"server-errors"}).status, 0);
}

TEST_F(Init, MakesArgumentsThatFitAndNamesTheirSegments) {
  ASSERT_EQ(study({"get_typed"}).err, "");
  EXPECT_EQ(at("tools.get_typed.backend"), "GET /{owner}/{repo}/{number}/{run}/{code}.json/open");
  EXPECT_EQ(at("tools.get_typed.arguments.code"), "INV-{{number}}");
}

TEST_F(Init, TellsAToolsRouteFromItsOtherSteps) {
  ASSERT_EQ(study({"get_orders", "send_invoice"}, {"--allow-writes"}).err, "");
  EXPECT_EQ(at("tools.get_orders.backend"), "GET /customers/{customer}/orders/{id}");
  EXPECT_EQ(at("tools.send_invoice.backend"), "POST /invoices/{id}/sends");
  EXPECT_EQ(at("tools.send_invoice.idempotency"), "X-Idempotency-Key");
  EXPECT_EQ((Words{at("routes.0.match"), at("routes.1.match"), at("routes.2.match"), at("routes.3")}),
            (Words{"GET /customers", "GET /settings", "POST /oauth/token", ""}));
}

TEST_F(Init, FindsAnAnswerThatEachToolAcceptsOrSaysHowToGiveOne) {
  ASSERT_EQ(study({"get_total", "list_notes", "get_price", "get_secretive"}).err, "");
  EXPECT_EQ(at("tools.get_total.respond.json.total"), "text");
  EXPECT_EQ(at("tools.list_notes.respond.json.0.id"), "{{token}}");
  EXPECT_NE(at("tools.get_price.respond.json.cents"), "");
  EXPECT_THAT(text(), AllOf(HasSubstr("# get_secretive:"), HasSubstr("AssertionError"), HasSubstr("--respond")));
  ASSERT_EQ(study({"get_secretive"}, {"--force", "--respond", R"(GET /vault/{id}={"open": "sesame"})"}).err, "");
  EXPECT_EQ(at("tools.get_secretive.respond.json.open"), "sesame");
}

TEST_F(Init, BelievesTheRequestOverTheHint) {
  ASSERT_EQ(study({"ask_graph", "tidy_graph", "peek"}, {"--allow-writes"}).err, "");
  EXPECT_EQ(at("tools.ask_graph.effect"), "read");
  EXPECT_EQ(at("tools.tidy_graph"), R"({"arguments":{"q":"{{token}}"},"backend":"POST /graphql"})");
  EXPECT_EQ(at("tools.peek"), R"({"arguments":{"id":"{{token}}"},"backend":"DELETE /queue/{id}"})");
}

TEST_F(Init, FindsLookupsBeforeAndAfterAWrite) {
  ASSERT_EQ(study({"get_invoice", "pay", "create_once"}, {"--allow-writes"}).err, "");
  EXPECT_EQ(at("tools.create_once.backend"), "POST /things");
  EXPECT_EQ(at("tools.create_once.lookup"), "GET /things/{id}");
  EXPECT_EQ(at("tools.pay.lookup"), "GET /payments");
  EXPECT_EQ(at("tools.pay.missing.json"), "[]");
  EXPECT_THAT(run({"lost-write", "--tool", "pay"}).summaries.at("reconciles-lost-writes"), HasSubstr("lookup"));
}

TEST_F(Init, CallsNothingWithoutAnnotationsUnlessAllowed) {
  const Finished refused = study({"get_invoice", "send_invoice"}, {"--env", "NO_HINTS=1"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, AllOf(HasSubstr("readOnlyHint"), HasSubstr("--allow-writes")));
  EXPECT_EQ(calls(), "");
  ASSERT_EQ(study({"create_once", "get_invoice"}, {"--env", "NO_HINTS=1", "--allow-writes"}).err, "");
  EXPECT_THAT(calls(), StartsWith("get_invoice\n"));
}

TEST_F(Init, StopsAtTheFirstCallThatGoesElsewhere) {
  const Served elsewhere("");
  const Finished made =
      init({"--allow-writes", "--backend-env", "WRONG", "--env", "CALLS=" + folder_ / "calls", "--env",
            "API_URL=http://127.0.0.1:" + std::to_string(elsewhere.port()), "--", "/usr/bin/python3",
            source_path("tests/stacks/assorted.py"), "send_invoice", "get_total", "get_invoice"});
  EXPECT_EQ(made.status, 2);
  EXPECT_THAT(made.err, HasSubstr("did not reach the fake backend"));
  EXPECT_EQ(calls(), "get_invoice\n");
  EXPECT_FALSE(wrote());
}

TEST_F(Init, CallsNoMoreWritesAfterOneThatGoesAstray) {
  ASSERT_EQ(study({"get_invoice", "add_elsewhere", "send_invoice"}, {"--allow-writes"}).err, "");
  EXPECT_THAT(calls(), AllOf(HasSubstr("add_elsewhere"), Not(HasSubstr("send_invoice"))));
}

TEST_F(Init, GoesOnFromRefusedArgumentsOnlyToReads) {
  EXPECT_EQ(study({"get_fussy", "send_invoice"}, {"--allow-writes"}).status, 2);
  EXPECT_EQ(calls(), "get_fussy\n");
  EXPECT_EQ(study({"get_fussy", "get_invoice"}).err, "");
}

TEST_F(Init, SaysWhenRunNeedsToAllowWrites) {
  EXPECT_THAT(study({"send_invoice"}, {"--allow-writes"}).out, EndsWith(" --allow-writes\n"));
}

TEST_F(Init, KeepsAServersWordsAsText) {
  const Finished made = study({"hostile", "hostile_write"});
  ASSERT_EQ(made.err, "");
  EXPECT_THAT(made.out + text(), Not(HasSubstr("\x1b")));
  const Json tools = file()["tools"];
  ASSERT_EQ(tools.size(), 1);
  EXPECT_EQ(tools.begin().key(), "a\"\n  x: {{env.HOME}} # \x1b[2J\u0085 世界😀");
  EXPECT_EQ(tools.front()["backend"], "GET /%3Aodd/%23%20%7Bx%7D/{id}/%2A");
}

TEST_F(Init, KeepsSecretsOutOfTheFile) {
  const Finished made = study({"get_invoice"}, {"--env", "API_KEY=s3cret-one", "--env", "DB=pg://me:s3cret-two@db/x",
                                                "--env", "AUTH_MODE=basic"});
  EXPECT_EQ(at("stack.env.AUTH_MODE"), "basic");
  EXPECT_EQ(at("stack.env.DB"), "{{env.DB}}");
  EXPECT_THAT(made.out + text(), Not(HasSubstr("s3cret")));
  EXPECT_EQ(at("stack.env.API_KEY"), "made-up");
  EXPECT_THAT(study({"get_invoice"}, {"--force", "--env", "STRICT_KEY=sk-s3cret"}).out, HasSubstr("STRICT_KEY=... "));
  EXPECT_EQ(at("stack.env.STRICT_KEY"), "{{env.STRICT_KEY}}");
}

TEST_F(Init, RefusesWhatItCannotDoSafely) {
  EXPECT_THAT(init({"--", "node", source_path("examples/libraries/p-retry-openai/server.mjs")}).err,
              AllOf(HasSubstr("--backend-env NAME"), HasSubstr("MODEL_URL")));
  EXPECT_THAT(init({}).err, HasSubstr("give the command"));
  EXPECT_THAT(study({}).err, HasSubstr("lists no tools"));
  EXPECT_THAT(study({"get_invoice"}, {"--tool", "get_invoce"}).err, HasSubstr("did you mean"));
  EXPECT_THAT(study({"get_invoice"}, {"--respond", "GET /x"}).err, HasSubstr("a route and a JSON"));
  EXPECT_THAT(study({"get_invoice"}, {"--header", "Authorization: Bearer s3cret"}).err, HasSubstr("{{env."));
  folder_.write("stack.yaml", "mine");
  EXPECT_THAT(study({"get_invoice"}).err, HasSubstr("--force"));
  EXPECT_EQ(text(), "mine");
  EXPECT_EQ(calls(), "");
}

TEST_F(Init, WorksOnAnExampleFromAnotherFolder) {
  const Finished made = Child({"/usr/bin/env", "-C", source_path("examples/runbook-wrapper"), program_path(), "init",
                               "-c", path_, "--backend-env", "CRM_URL", "--env", "PYTHONPATH=../lib", "--allow-writes",
                               "--", "/usr/bin/python3", "faulty.py"})
                            .wait();
  ASSERT_EQ(made.err, "");
  EXPECT_EQ(run({"agent-loop", "--tool", "send_invoice"}).verdicts.at("no-loops"), "fail");
}

TEST_F(Init, WorksOverHttp) {
  ASSERT_EQ(init({"--protocol", "mcp-http", "--backend-env", "CRM_URL", "--", "node",
                  source_path("examples/typescript-sdk/http.mjs")})
                .err,
            "");
  EXPECT_EQ(run({"server-errors"}).status, 0);
}

TEST_F(Init, WorksOnAPublishedServer) {
  ASSERT_EQ(
      init({"--backend-env", "PERPLEXITY_BASE_URL", "--env", "PERPLEXITY_API_KEY=dummy", "--tool", "perplexity_search",
            "--", "node", source_path("node_modules/@perplexity-ai/mcp-server/dist/index.js")})
          .err,
      "");
  EXPECT_EQ(at("tools.perplexity_search.backend"), "POST /search");
  EXPECT_EQ(run({"server-errors"}).verdicts.at("truthful-outcome"), "pass");
}

Finished conformance(const Words& arguments) {
  return Child(Words{source_path("tests/conformance/run")} + arguments, {"FAULTDRILL=" + program_path()}).wait();
}

TEST(McpConformance, TheDriverPassesScenariosOfBothEras) {
  for (const Words& arguments : {Words{"client", "2025-11-25", "sse-retry"},
                                 Words{"client", "2026-07-28", "request-metadata", "sep-2322-client-request-state",
                                       "http-invalid-tool-headers"}}) {
    const Finished suite = conformance(arguments);
    EXPECT_EQ(suite.status, 0) << suite.out << suite.err;
  }
}

TEST(McpConformance, TheGatewayPassesAllThatItOffers) {
  const Finished suite = conformance({"server"});
  EXPECT_EQ(suite.status, 0) << suite.out << suite.err;
}

}  // namespace
}  // namespace faultdrill::test
