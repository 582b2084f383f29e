#include <fmt/format.h>

#include <csignal>

#include "common/history/reader.hpp"
#include "tests/support/drill.hpp"
#include "tests/support/matchers.hpp"

namespace faultdrill::test {
namespace {

/// `before` is shell that runs first.
std::string quirky(std::string_view quirks, std::string_view before = "",
                   std::string_view promises = "{attempts: 1, deadline: 3s}") {
  return fmt::format(
      "stack:\n  command: |\n    {}exec /usr/bin/python3 {} {}\n  env: {{URL: '{{{{backend}}}}'}}\npromises: {}\n{}",
      before, shell_quoted(source_path("tests/stacks/quirky.py")), quirks, promises, kInvoiceTools);
}

class Quirk : public testing::TestWithParam<std::string> {};

TEST_P(Quirk, RaisesNoAlarm) {
  const Drill run = drill_text(quirky(GetParam()), {"outage", "server-errors", "lost-write"});
  EXPECT_EQ(run.status, 0) << run;
}

INSTANTIATE_TEST_SUITE_P(Stacks, Quirk,
                         testing::Values("noisy", "pages", "reads-first", "polls", "dies-on-probe", "no-token traces"));

TEST(Stacks, WithNoTokenWritesNeedPermissionAndAreTiedByBeingAlone) {
  const Drill refused = drill_text(quirky("no-token"), {"late-write"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, AllOf(HasSubstr("send_invoice was not called"), HasSubstr("--allow-writes")));
  const Drill allowed = drill_text(quirky("no-token"), {"late-write", "--allow-writes"});
  EXPECT_EQ(allowed.status, 0) << allowed;
}

TEST(Stacks, OverlappingCallsWithNoTokenAreInconclusive) {
  const Drill run = drill_text(quirky("no-token"), {"partial-outage", "--tool", "get_invoice"});
  EXPECT_EQ(run.status, 3) << run;
  EXPECT_THAT(run.summaries.at("bounded-attempts"), HasSubstr("could not be tied"));
}

TEST(Stacks, OneThatDiesMidCallFailsAndShowsItsStderr) {
  const Drill run = drill_text(quirky("dies"), {"outage"});
  EXPECT_THAT(run.with("fail"), ElementsAre("error-contract"));
  EXPECT_THAT(run.with("pass"), IsEmpty());
  EXPECT_THAT(run.out, AllOf(HasSubstr("the stack exited with status 1"), HasSubstr("unhandled backend error")));
}

TEST(Stacks, CredentialsAppearInNoOutput) {
  const Scratch scratch;
  const Drill run =
      drill_text(quirky("secrets"), {"runbook-dry-run", "--tool", "get_invoice", "--out", scratch.path()});
  const std::string history = scratch.read("runbook-dry-run.get_invoice.jsonl");
  EXPECT_THAT(history, HasSubstr("api_key=[redacted]"));
  EXPECT_THAT(history + run.json + run.out + run.err, Not(HasSubstr("s3cret")));
}

TEST(Stacks, CopiesThatFightOverAFileAreRunOneAtATime) {
  const Drill run = drill_text(quirky("", "exec 9>lock; flock -n 9 || exit 1; "), {"refused"});
  EXPECT_EQ(run.status, 0) << run;
}

TEST(Stacks, AScenarioLeftInDoubtByNoiseIsRunAgainAlone) {
  // The safety gate's copy is the first, and the scenario's the second.
  const std::string stack = quirky("retries $(test $(wc -l <starts) = 2 && echo unsteady)", "echo >>starts; ",
                                   "{attempts: 2, backoff: {jitter: true}}");
  const auto run_with = [&](const std::string& jobs) {
    return drill_text(stack, {"backoff", "--tool", "get_invoice", "--jobs", jobs});
  };
  EXPECT_THAT(run_with("1").summaries.at("backs-off"), HasSubstr("within this machine's noise"));
  EXPECT_THAT(run_with("2").with("pass"), ElementsAre("backs-off"));
}

TEST(Stacks, AMisspeltToolOrRouteGetsTheNearest) {
  std::string text = quirky("");
  replace_all(text, "GET /invoices/", "GET /invoice/");
  EXPECT_THAT(drill_text(text).err,
              AllOf(HasSubstr("no route took GET /invoices/{{token}}"), HasSubstr("the nearest is GET /invoice/{id}")));
  replace_all(text, "get_invoice", "get_invoices");
  EXPECT_THAT(drill_text(text).err, HasSubstr("did you mean \"get_invoice\"?"));
}

class Signalled : public testing::TestWithParam<int> {};

TEST_P(Signalled, LeavesNoChildAndAHistoryThatOpens) {
  Scratch scratch;
  // Beside the server: a daemon in a session of its own that ignores SIGTERM.
  const std::string daemon =
      R"((setsid sh -c 'trap "" TERM; echo $$ >>ids; exec sleep 200' &) >/dev/null; echo $$ >>ids; echo {{dir}} >dir; )";
  const std::string stack = scratch.write("stack.yaml", quirky("", daemon, "{deadline: 3m}"));
  Child run({program_path(), "run", "dripped-body", "--tool", "get_invoice", "-c", stack, "--out", scratch / "out",
             "--real-time"});
  const std::string history = scratch / "out/dripped-body.get_invoice.jsonl";
  ASSERT_TRUE(eventually(
      [&] { return std::filesystem::exists(history) && contains(read_file(history, 1 << 20), "\"note\""); }));
  run.signal(GetParam());
  EXPECT_EQ(run.wait().status, GetParam() == SIGKILL ? 128 + SIGKILL : 3);

  const std::string ids = scratch.read("ids");
  EXPECT_GE(split(trim(ids), '\n').size(), 3);
  for (const std::string_view id : split(trim(ids), '\n')) {
    EXPECT_TRUE(eventually([&] { return !std::filesystem::exists("/proc/" + std::string(id)); })) << id;
  }
  EXPECT_TRUE(eventually([&] { return !std::filesystem::exists(trim(scratch.read("dir"))); }));
  EXPECT_EQ(read_history(history).all<RequestArrived>().size(), 2);
  EXPECT_EQ(drill({"check", history}).status, 3);
}

INSTANTIATE_TEST_SUITE_P(Run, Signalled, testing::Values(SIGINT, SIGTERM, SIGKILL));

}  // namespace
}  // namespace faultdrill::test
