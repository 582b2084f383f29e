#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "common/history/index.hpp"
#include "common/history/reader.hpp"
#include "tests/support/matchers.hpp"
#include "tests/support/replay.hpp"

namespace faultdrill::test {
namespace {

const std::string kSound = source_path("examples/gateway/sound.yaml");
const std::string kCareless = source_path("examples/gateway/careless.yaml");

Json recording_in(const Drill& run) { return parse_json(run.json)["recording"]; }

TEST(Replay, ByDefaultPassesASoundStackAndCatchesACarelessOne) {
  const std::string traffic = source_path("examples/replay/openai-chat.json");
  const Drill sound = replay(traffic, kSound);
  EXPECT_EQ(sound.status, 0) << sound;
  EXPECT_THAT(sound.out, HasSubstr("replayed  4 calls in 1 conversation"));
  EXPECT_EQ(recording_in(sound)["replayed"], (Json{{"get_invoice", 2}, {"send_invoice", 2}}));
  const Drill careless = replay(traffic, kCareless);
  EXPECT_THAT(careless.with("fail"),
              AllOf(Contains("no-duplicate-effects"), Contains("honors-retry-after"), Contains("no-loops")));
}

TEST(Replay, AFailureCanBeRerunAndJudgedAgain) {
  Scratch files;
  const Drill live = replay(files.write("my traffic", logged_send(0, 1, "a-100")), kCareless,
                            {"replay-lost-writes", "--speed", "2", "--out", files / "out"});
  const std::string rerun = parse_json(live.json)["scenarios"][0]["checks"][0]["rerun"];
  ASSERT_THAT(rerun, AllOf(StartsWith("faultdrill replay "), HasSubstr("--speed 2")));
  const Finished again = Child({"sh", "-c", program_path() + rerun.substr(rerun.find(' '))}).wait();
  EXPECT_EQ(again.status, 1) << again.err;
  EXPECT_THAT(again.out, HasSubstr("POST /invoices/a-100/sends"));
  const Drill saved = drill({"check", files / "out"});
  EXPECT_EQ(saved.verdicts, live.verdicts);
  EXPECT_EQ(recording_in(saved), recording_in(live));
}

TEST(Replay, KeepsOrderWithinAConversationAndPacingAndOverlapBetweenThem) {
  Scratch files;
  const std::string scenario = files.write("slow.yaml",
                                           "phases: [{script: {delay: 1500ms}, traffic: {recorded: true}}]\n"
                                           "checks: [bounded-attempts]");
  const std::string traffic = files.write(
      "t", logged_get(0, 1, "a") + logged_get(0.4, 1, "b") + logged_get(1, 2, "c") + logged_get(7200, 2, "d"));
  const Drill run = replay(traffic, kSound, {scenario, "--speed", "2", "--out", files / "out"});
  EXPECT_EQ(run.status, 0) << run;
  const History history = read_history(files / "out/slow.jsonl");
  const Index index(history);
  std::map<std::string_view, const Call*> calls;
  for (const Call& each : index.calls()) calls[each.attempts.at(0)->path().substr(10)] = &each;
  EXPECT_GE(calls["b"]->start(), calls["a"]->end());
  EXPECT_LT(calls["c"]->start(), calls["a"]->end());
  EXPECT_NEAR(to_seconds(calls["d"]->start() - calls["a"]->start()), 3600, 5);
}

TEST(Replay, AToolThatABreakerShutsOutIsStillJudged) {
  Scratch files;
  std::string crowd;
  for (int session = 1; session <= 8; ++session) crowd += logged_get(0, session, fmt::format("inv-{}", session));
  const std::string stack = gateway_stack("{retry: {attempts: 1}, breaker: {opens_after: 2, open_for: 1h}}");
  const Drill run =
      replay(files.write("t", crowd + logged_send(9, 1, "late")), files.write("s.yaml", stack), {"replay-errors"});
  EXPECT_EQ(run.status, 0) << run;
}

TEST(Replay, ItsHistoriesReplayWithoutHoldingSecrets) {
  Scratch files;
  const std::string secret = logged_call(2, 1, "get_invoice", R"({"id":"c","api_key":"s3cret-value"})");
  replay(files.write("t", logged_get(0, 1, "a") + logged_send(1, 2, "b") + secret), kSound,
         {"replay-healthy", "--out", files / "one"});
  EXPECT_THAT(files.read("one/replay-healthy.jsonl"), Not(HasSubstr("s3cret")));
  const Drill again = replay(files / "one/replay-healthy.jsonl", kSound, {"replay-healthy", "--out", files / "two"});
  EXPECT_THAT(again.out,
              AllOf(HasSubstr("2 calls in 2 conversations"), HasSubstr("get_invoice (arguments not recorded)")));
  EXPECT_THAT(files.read("two/replay-healthy.jsonl"), HasSubstr("/invoices/b/sends"));
}

TEST(Replay, AHistoryOfRunIsReplayedWithItsTokens) {
  Scratch files;
  drill_file("examples/gateway/sound.yaml", {"outage", "--tool", "send_invoice", "--out", files / "one"});
  const std::string saved = files / "one/outage.send_invoice.jsonl";
  const Drill run = replay(saved, kSound, {"outage", "--out", files / "two"});
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_THAT(replay(saved, kSound, {"--out", files / "one"}).err, HasSubstr("would replace the history"));
  const History history = read_history(saved);
  EXPECT_THAT(files.read("two/outage.send_invoice.jsonl"),
              HasSubstr(fmt::format("/invoices/{}/", history.all<IntentMade>()[1].token)));
}

TEST(Replay, NothingUsableIsNeverAPass) {
  Scratch files;
  const Drill unknown = replay(files.write("t", logged_call(0, 1, "search", "{}")), kSound, {"--inconclusive", "warn"});
  EXPECT_EQ(unknown.status, 3) << unknown;
  EXPECT_EQ(recording_in(unknown)["left_out"],
            parse_json(R"([{"reason":"unknown tool","tool":"search","count":1,"line":1,"column":1}])"));
  EXPECT_EQ(replay(files.write("t", "[]"), kSound).status, 2);
  EXPECT_THAT(replay(files.write("t", logged_get(0, 1, "a")), kSound, {"--speed", "0"}).err,
              HasSubstr("--speed takes"));
  EXPECT_EQ(drill_file("examples/gateway/sound.yaml", {"replay-healthy"}).status, 3);
}

}  // namespace
}  // namespace faultdrill::test
