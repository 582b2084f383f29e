#include "tests/support/replay.hpp"
#include "tests/support/matchers.hpp"

namespace faultdrill::test {
namespace {

/// It does not pass traceparent on. Its tools have no arguments of their own, unless `more` gives the write some.
std::string remembering_stack(std::string_view url = "{{backend}}", std::string_view more = "") {
  return fmt::format(R"(stack: {{command: [/usr/bin/python3, "{}"], env: {{URL: "{}"}}}}
tools:
  get_invoice: {{backend: "GET /invoices/{{id}}"}}
  send_invoice: {{backend: "POST /invoices/{{id}}/sends", {}}})",
                     source_path("tests/stacks/remembering.py"), url, more);
}

TEST(ReplayOnAStack, AlikeCallsThatOverlapAreInDoubtAndOnesThatDoNotAreTwoIntents) {
  Scratch files;
  const std::string stack = files.write("s.yaml", remembering_stack());
  const Drill apart = replay(files.write("t", logged_send(0, 1, "a") + logged_send(0, 1, "a") + logged_send(0, 2, "c") +
                                                  logged_send(0.06, 3, "a")),
                             stack, {"replay-lost-writes", "--allow-writes"});
  EXPECT_EQ(apart.status, 0) << apart;
  EXPECT_THAT(apart.summaries.at("no-duplicate-effects"), StartsWith("1 commit each for 4 faulted writes"));
  const Drill together = replay(files.write("t", logged_send(0, 1, "a") + logged_send(0, 2, "a")), stack,
                                {"replay-lost-writes", "--allow-writes"});
  EXPECT_EQ(together.status, 3) << together;
  EXPECT_THAT(together.out, HasSubstr("could not be tied"));
}

TEST(ReplayOnAStack, AScenarioWithMoreOpenCallsThanTheRecordingHasIsStillJudged) {
  Scratch files;
  const std::string stack =
      files.write("s.yaml", remembering_stack("{{backend}}", R"(arguments: {id: "{{token}}", to: b})"));
  const Drill run = replay(files.write("t", logged_send(0, 1, "a")), stack, {"partial-outage", "--allow-writes"});
  EXPECT_EQ(run.status, 0) << run;
}

TEST(ReplayOnAStack, ACacheADerivedKeyAndARefusedCallRaiseNoAlarm) {
  Scratch files;
  const std::string traffic = logged_call(0, 1, "get_invoice", "{}") + logged_get(0, 1, "a") + logged_get(0, 1, "a") +
                              logged_send(0, 1, "a") + logged_send(0, 1, "a") + logged_get(0, 1, "b");
  const Drill run = replay(files.write("t", traffic), files.write("s.yaml", remembering_stack()),
                           {"replay-healthy", "replay-lost-writes", "lost-write", "outage"});
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_THAT(run.out, HasSubstr("recorded calls did not reach the backend"));
}

TEST(ReplayOnAStack, TheSafetyGateHoldsBackWrites) {
  Scratch files;
  const std::string stack = files.write("s.yaml", remembering_stack());
  EXPECT_THAT(replay(files.write("t", logged_send(0, 1, "a")), stack).err, HasSubstr("--allow-writes"));
  const std::string stray = logged_call(0, 1, "send_invoice", R"({"id":"b","url":"elsewhere"})");
  EXPECT_THAT(replay(files.write("t", logged_get(0, 1, "a") + logged_send(0, 1, "a") + stray), stack).err,
              HasSubstr("may have gone to a real service"));

  const Served elsewhere("");
  const std::string misled =
      files.write("s.yaml", remembering_stack(fmt::format("http://127.0.0.1:{}", elsewhere.port())));
  EXPECT_EQ(
      replay(files.write("t", logged_send(0, 1, "a") + logged_get(0, 1, "a") + logged_get(0, 1, "b")), misled).status,
      2);
  EXPECT_THAT(read_file(elsewhere.history_path(), 1 << 20), AllOf(HasSubstr("GET"), Not(HasSubstr("POST"))));
}

}  // namespace
}  // namespace faultdrill::test
