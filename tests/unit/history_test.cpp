#include <nlohmann/json.hpp>

#include "common/history/intent_table.hpp"
#include "common/history/reader.hpp"
#include "common/history/secrets.hpp"
#include "tests/support/drill.hpp"
#include "tests/support/matchers.hpp"

namespace faultdrill::test {
namespace {

const std::string kFixture = source_path("tests/fixtures/history-v1.jsonl");

Drill check_text(const std::string& text) {
  Scratch scratch;
  return drill({"check", scratch.write("h.jsonl", text)});
}

std::string fixture() { return read_file(kFixture, 1 << 20); }

TEST(History, VersionOneKeepsItsVerdicts) {
  const Drill saved = drill({"check", kFixture});
  EXPECT_EQ(saved.status, 1);
  EXPECT_EQ(saved.summaries.at("no-duplicate-effects"), "2 commits for 1 intent");
  EXPECT_THAT(saved.with("pass"), ElementsAre("reconciles-lost-writes", "truthful-outcome"));
}

TEST(History, SavedAndLiveReportsAreEqual) {
  for (const char* stack : {"examples/gateway/careless.yaml", "examples/gateway/sound.yaml"}) {
    const Scratch scratch;
    const Drill live = drill_file(stack, {"--out", scratch / "out"});
    const Drill saved = drill({"check", scratch / "out"});
    EXPECT_EQ(saved.status, live.status);
    EXPECT_EQ(Json::diff(parse_json(live.json)["scenarios"], parse_json(saved.json)["scenarios"]), Json::array());
  }
}

TEST(History, OpensAsPeopleSaveIt) {
  std::string text = fixture();
  replace_all(text, "\n", "\r\n\r\n");
  EXPECT_EQ(check_text("\xef\xbb\xbf" + text).summaries, drill({"check", kFixture}).summaries);
}

TEST(History, CutAnywhereItOpensAndNeverPasses) {
  const std::string text = fixture();
  Scratch scratch;
  for (size_t size = text.find('\n') + 1; size < text.size() - 1; size += 7) {
    EXPECT_EQ(read_history(scratch.write("h.jsonl", text.substr(0, size))).end(), nullptr) << size;
  }
  const Drill cut = check_text(text.substr(0, text.size() - 10));
  EXPECT_THAT(cut.with("pass"), IsEmpty());
  EXPECT_EQ(cut.verdicts.at("no-duplicate-effects"), "fail");
}

TEST(History, DamageIsNamedByItsLine) {
  const auto error_after = [](std::string_view from, std::string_view to) {
    std::string text = fixture();
    replace_all(text, from, to);
    const Drill run = check_text(text);
    EXPECT_EQ(run.status, 2);
    return run.err;
  };
  EXPECT_THAT(error_after(R"({"event":"stack")", "oops"), HasSubstr("h.jsonl:2: this line is not a JSON object"));
  EXPECT_THAT(error_after(R"("version":1)", R"("version":2)"), HasSubstr("upgrade faultdrill"));
  EXPECT_THAT(error_after(R"("request":2)", R"("request":900)"), HasSubstr("out of order"));
  EXPECT_THAT(error_after("\n", "\r"), HasSubstr("h.jsonl:1: its lines end in CR alone"));
  EXPECT_THAT(error_after("{", "{\n"), HasSubstr("h.jsonl:1: a history has one JSON object on each line"));
  EXPECT_THAT(error_after("{", "[{"), HasSubstr("h.jsonl:1: a history has one JSON object on each line"));
  EXPECT_THAT(error_after("faultdrill-history", "other"), HasSubstr("not a faultdrill history"));
}

TEST(Secrets, LeaveNoTraceInAnExcerpt) {
  Secrets secrets;
  secrets.notice("Bearer abc123def");
  secrets.notice("theme=dark; sid=cookie-value-1");
  EXPECT_EQ(secrets.excerpt("sent abc123def and cookie-value-1", 99), "sent [redacted] and [redacted]");
  EXPECT_EQ(secrets.excerpt("/a?api_key=k1&id=7", 99), "/a?api_key=[redacted]&id=7");
  EXPECT_EQ(secrets.excerpt(R"({"password": "two words", "n": 1})", 99), R"({"password": "[redacted]", "n": 1})");
  EXPECT_EQ(secrets.excerpt("Authorization: Basic dXNlcg==", 99), "Authorization: [redacted]");
  EXPECT_EQ(secrets.excerpt("postgres://me:pw@db/x", 99), "postgres://me:[redacted]@db/x");
  EXPECT_EQ(secrets.excerpt("xxabc123def", 6), "xx[red...");
}

TEST(Secrets, DigestsHoldForOneRunOnly) {
  Secrets one;
  Secrets other;
  const Digest digest = one.digest_credentials("a");
  EXPECT_NE(one.digest_credentials("b"), digest);
  EXPECT_EQ(one.digest_credentials("a"), digest);
  EXPECT_NE(other.digest_credentials("a"), digest);
}

TEST(IntentTable, FindsATokenInAnyEncoding) {
  IntentTable intents{Random(1)};
  intents.add("other", true);
  const Id id = intents.add("tool", true);
  const Tokens& tokens = intents[id].tokens;
  for (const std::string& text : {"/a/" + tokens.word, "q=%22" + tokens.number + "%22", "INV-" + upper(tokens.uuid)}) {
    EXPECT_EQ(intents.find_token(text), id) << text;
  }
  EXPECT_EQ(intents.find_token("fd0000000000 700000000"), 0);
  EXPECT_EQ(intents.find_trace("00-" + tokens.trace_id + "-0123456789abcdef-01"), id);
}

TEST(IntentTable, TiesByBeingAloneOnlyAfterAQuietGap) {
  IntentTable intents{Random(1)};
  const auto any = [](std::string_view) { return true; };
  const Id failed = intents.add("tool", false);
  intents.call_began(failed);
  intents.call_ended(failed, 0s, false);
  EXPECT_EQ(intents.find_alone(10ms, any), failed);
  const Id next = intents.add("tool", false);
  intents.call_began(next);
  EXPECT_EQ(intents.find_alone(20ms, any), 0);
  EXPECT_EQ(intents.find_alone(kQuietGap + 1ms, any), next);
}

}  // namespace
}  // namespace faultdrill::test
