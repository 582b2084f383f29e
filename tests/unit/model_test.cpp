#include "common/history/markers.hpp"
#include "common/net/http_client.hpp"
#include "driver/model/conversation.hpp"
#include "driver/model/endpoint.hpp"
#include "driver/model/result_reader.hpp"
#include "tests/support/matchers.hpp"

namespace faultdrill::test {
namespace {

const std::string kBody = start_marker(1) + " " + end_marker(1);

class ResultReading : public testing::Test {
 protected:
  /// A call with one attempt.
  Outcome read(int status, const std::string& text) {
    const Id id = ++calls_;
    history_.add(IntentMade{.id = id, .tool = "tool"});
    CallSent sent{.id = id, .intent = id};
    history_.add(RequestArrived{.id = id, .intent = id});
    ResponseEnded response{.request = id, .status = status};
    sent.line = response.line = id;
    history_.add(sent);
    history_.add(response);
    return reader_.read(id, text);
  }

 private:
  History history_{RunInfo()};
  Patterns patterns_ = read_patterns(Node());
  model::ResultReader reader_{history_, patterns_};
  Id calls_ = 0;
};

TEST_F(ResultReading, KnowsAFailureByItsWords) {
  for (const char* text :
       {"Error: 503\n Please fix your mistakes.", "An error occurred while running the tool.", "Something went wrong.",
        "TypeError: fetch failed", "Couldn't load it", R"({"error": {"code": 503}})", "HTTP 503",
        "The request timed out", "Do not retry.", "Retry after 2 seconds", "Outcome unknown"})
    EXPECT_EQ(read(503, text), Outcome::worded_failure) << text;
  EXPECT_EQ(read(503, "Could not parse " + start_marker(1)), Outcome::worded_failure);
}

TEST_F(ResultReading, TakesASuccessForOneOnlyOnEvidence) {
  EXPECT_EQ(read(503, "Sent."), Outcome::unclear);
  EXPECT_EQ(read(200, "Sent."), Outcome::success);
  EXPECT_EQ(read(503, "Sent."), Outcome::success);
  EXPECT_EQ(read(503, start_marker(1)), Outcome::success);
  EXPECT_EQ(read(503, "A cached total: 120"), Outcome::success);
  EXPECT_EQ(read(503, "The CRM is unavailable, so this is a cached copy: " + kBody), Outcome::success);
  for (const char* text : {"", "[]", "No invoices.", R"({"error": null})", "It failed, and the cached copy is gone"})
    EXPECT_EQ(read(503, text), Outcome::unclear) << text;
}

TEST_F(ResultReading, DoesNotTakeDataForAFailure) {
  EXPECT_EQ(read(200, R"({"payment": "failed"})"), Outcome::success);
  EXPECT_EQ(read(200, "One attempt failed. " + kBody), Outcome::success);
  EXPECT_EQ(read(200, "Sent, after one failed attempt."), Outcome::unclear);
}

class ScriptedModel : public testing::Test {
 protected:
  Task<HttpResult> post(std::string path, std::string body) {
    return client_.send({.method = "POST", .target = std::move(path), .body = std::move(body)});
  }

  Loop loop_;
  model::Endpoint endpoint_{loop_};
  HttpClient client_{loop_, endpoint_.address()};
};

TEST_F(ScriptedModel, RefusesWhatItCannotReadAndSurvivesOddShapes) {
  EXPECT_EQ(loop_.run(post("/v1/embeddings", "{}")).response.status, 404);
  EXPECT_THAT(endpoint_.last_stray(), HasSubstr("POST /v1/embeddings"));
  for (const char* path : {"/v1/chat/completions", "/responses", "/v1/messages?beta=true"}) {
    EXPECT_EQ(loop_.run(post(path, "[")).response.status, 400);
    for (const char* body :
         {"{}", R"({"messages": 1, "input": 1, "tools": 1, "model": [], "stream": true})",
          R"({"messages": [null, {"content": [1, {}]}], "input": [null, {"content": [1]}], "tools": [null]})"})
      EXPECT_THAT(loop_.run(post(path, body)).response.body, HasSubstr(model::kLastWords)) << path << body;
  }
}

TEST_F(ScriptedModel, CallsInAThreadThatKeepsItsToolsAndIgnoresRequestsOnTheSide) {
  const auto conversation = endpoint_.begin("pay", "fd1");
  Task<HttpResult> asking =
      post("/v1/messages", R"({"tools": [{"name": "pay"}], "messages": [{"content": "for fd1"}]})");
  loop_.run(conversation->wait_until_asked(kForever));
  Task<Reply> calling = conversation->call({{"amount", 5}});
  EXPECT_EQ(json_at(parse_json(loop_.run(std::move(asking)).response.body), "content.0.input.amount"), 5);

  EXPECT_THAT(loop_.run(post("/v1/messages", R"({"messages": [{"content": "A title for fd1"}]})")).response.body,
              HasSubstr(model::kLastWords));
  EXPECT_TRUE(conversation->has_open_call());

  asking = post("/v1/messages", R"({"thread": {"type": "continue"}, "messages": [{"content":
      [{"type": "tool_result", "tool_use_id": "call_fd1_1", "content": "No.", "is_error": true}]}]})");
  const Reply reply = loop_.run(std::move(calling));
  EXPECT_EQ(reply.outcome, Outcome::tool_error);
  EXPECT_EQ(reply.text, "No.");
  EXPECT_EQ(reply.then, Reply::Then::agent_decides);
  conversation->close();
  EXPECT_THAT(loop_.run(std::move(asking)).response.body, HasSubstr(model::kLastWords));
}

}  // namespace
}  // namespace faultdrill::test
