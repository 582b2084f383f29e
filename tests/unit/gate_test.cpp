#include <gmock/gmock.h>

#include "tests/support/drill.hpp"

// What lets a run through CI that would not pass by itself: `known` and `--inconclusive warn`.
namespace faultdrill::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string over_retries() { return gateway_stack("{retry: {attempts: 4, writes: always}}", "{attempts: 2}"); }

const std::string kOnReads = "{check: bounded-attempts, tool: get_invoice, reason: being mended}";
const std::string kOnWrites = "{check: bounded-attempts, tool: send_invoice, reason: being mended}";

std::string with_known(const std::string& stack, const std::string& entries) {
  return stack + "known: [" + entries + "]";
}

TEST(Known, IsShownButNotFatalLiveOrSaved) {
  Scratch scratch;
  const Drill live = drill_text(with_known(over_retries(), kOnReads + "," + kOnWrites),
                                {"outage", "--check", "bounded-attempts", "--out", scratch / "out"});
  for (const Drill& each : {live, drill({"check", scratch / "out"})}) {
    EXPECT_EQ(each.status, 0) << each;
    EXPECT_EQ(each.verdict, "pass");
    EXPECT_EQ(each.verdicts.at("bounded-attempts"), "fail");
    EXPECT_THAT(each.json, HasSubstr(R"("known": "being mended")"));
    EXPECT_THAT(each.out, HasSubstr("accepted  being mended"));
    EXPECT_THAT(each.out, HasSubstr("1 check known to fail"));
  }
}

TEST(Known, HidesNoOtherToolAndNoOtherCheck) {
  const Drill other_tool = drill_text(with_known(over_retries(), kOnReads), {"outage", "--check", "bounded-attempts"});
  EXPECT_EQ(other_tool.status, 1);
  EXPECT_THAT(other_tool.out, HasSubstr("FAIL  bounded-attempts  send_invoice"));
  EXPECT_THAT(other_tool.out, HasSubstr("known  bounded-attempts  get_invoice"));
  const Drill other_check = drill_text(with_known(over_retries(), kOnWrites), {"lost-write"});
  EXPECT_EQ(other_check.status, 1);
  EXPECT_THAT(other_check.out, HasSubstr("FAIL  no-duplicate-effects"));
}

TEST(Known, IsFlaggedOnceItPassesButNotByOneShard) {
  const std::string mended = with_known(gateway_stack("{retry: {attempts: 2}}"), kOnReads);
  const Drill whole = drill_text(mended, {"outage", "--check", "bounded-attempts"});
  EXPECT_EQ(whole.status, 0) << whole;
  EXPECT_THAT(whole.out, HasSubstr("bounded-attempts on get_invoice is listed as known (being mended) but now passes"));
  EXPECT_THAT(whole.json, HasSubstr("known_but_passing"));
  EXPECT_THAT(drill_text(mended, {"outage", "--shard", "1/2"}).out, Not(HasSubstr("listed as known")));
}

TEST(Known, NeedsARealCheckARealToolAndAReason) {
  for (const auto& [entry, message] :
       {std::pair("{check: bounded-atempts, tool: get_invoice, reason: r}", "did you mean \"bounded-attempts\""),
        {"{check: backs-off, tool: get_invoce, reason: r}", "did you mean \"get_invoice\""},
        {"{check: backs-off, reason: r}", "needs the key \"tool\""},
        {"{check: backs-off, tool: get_invoice, reason: ' '}", "the reason is empty"}}) {
    const Drill refused = drill_text(with_known(over_retries(), entry));
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr(message));
  }
}

class Warn : public testing::Test {
 protected:
  const std::string stack_ = gateway_stack("{}");
  Scratch scratch_;
  /// It has no fault, so its check has nothing to go by.
  const std::string in_doubt_ = scratch_.write("doubt.yaml", "{phases: [{traffic: {}}], checks: no-duplicate-effects}");

  /// Also checks that JUnit agrees with the exit status.
  int status_of(const std::string& stack, std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"--junit", scratch_ / "junit.xml"});
    const int status = drill_text(stack, arguments).status;
    const std::string junit = scratch_.read("junit.xml");
    EXPECT_EQ(status != 0, junit.find("<error") != junit.npos || junit.find("<failure") != junit.npos) << junit;
    return status;
  }
};

TEST_F(Warn, LetsDoubtThrough) {
  EXPECT_EQ(status_of(stack_, {in_doubt_, "server-errors"}), 3);
  EXPECT_EQ(status_of(stack_, {in_doubt_, "server-errors", "--inconclusive", "warn"}), 0);
}

TEST_F(Warn, LetsNoFailureErrorOrEmptyRunThrough) {
  EXPECT_EQ(status_of(over_retries(), {in_doubt_, "outage", "--inconclusive", "warn"}), 1);
  EXPECT_EQ(status_of("stack: {command: 'false'}\n" + kInvoiceTools, {"--inconclusive", "warn"}), 2);
  EXPECT_EQ(status_of(stack_, {"breaker-trip", "--inconclusive", "warn"}), 3);
  EXPECT_EQ(status_of(stack_, {in_doubt_, "--inconclusive", "warn"}), 3);
}

TEST_F(Warn, LetsNoInterruptedRunThrough) {
  ASSERT_EQ(status_of(stack_, {"server-errors", "--out", scratch_ / "out"}), 0);
  const std::string name = "out/server-errors.get_invoice.jsonl";
  const std::string text = scratch_.read(name);
  scratch_.write(name, text.substr(0, text.rfind(R"({"event":"end")")));
  EXPECT_EQ(drill({"check", scratch_ / "out", "--inconclusive", "warn"}).status, 3);
}

}  // namespace
}  // namespace faultdrill::test
