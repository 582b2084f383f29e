#include <gmock/gmock.h>

#include <csignal>

#include "tests/support/control.hpp"
#include "tests/support/drill.hpp"
#include "tests/support/raw_client.hpp"

namespace faultdrill::test {
namespace {

using testing::HasSubstr;

const Pairs kWithKey{{"Idempotency-Key", "k"}};

class ControlVerdict : public testing::Test {
 protected:
  void inject(const std::string& script) { server_.ask("PUT /script", "script: " + script); }
  std::string begin(const std::string& start = "route: pay") { return server_.ask("POST /calls", start)["token"]; }
  size_t end(const std::string& token, const std::string& how = "outcome: success") {
    return server_.ask("POST /calls/" + token + "/end", how)["attempts"];
  }
  void pay(const std::string& body, int attempts, const Pairs& headers = {}) {
    for (int sent = 0; sent < attempts; ++sent) fetch(server_.port(), "POST /payments", body, headers);
  }
  /// A whole marked call, whose first response is lost after the commit.
  void lose_a_response(int attempts, const Pairs& headers, const std::string& how) {
    inject("{drop: reset, commit: true}");
    const std::string token = begin();
    pay(token, attempts, headers);
    EXPECT_EQ(end(token, how), attempts);
  }

  /// As in `fail: 2 commits for 1 intent`.
  std::string verdict(const std::string& check = "no-duplicate-effects") {
    const Json report = server_.ask("GET /verdict?check=" + check);
    return report["verdict"].get<std::string>() + ": " +
           report["scenarios"][0]["checks"][0]["summary"].get<std::string>();
  }

  void expect_the_same_when_saved() {
    const Json live = server_.ask("GET /verdict");
    server_.process().signal(SIGTERM);
    ASSERT_EQ(server_.process().wait().status, 0);
    const Json saved = Json::parse(drill({"check", server_.history_path()}).json);
    EXPECT_EQ(saved["verdict"], live["verdict"]);
    EXPECT_EQ(saved["scenarios"][0]["checks"], live["scenarios"][0]["checks"]);
  }

  Controlled server_{R"(
routes:
  - {name: pay, match: POST /payments, promises: {attempts: 2}}
  - {name: list, match: GET /payments}
promises: {attempts: 3}
)"};
};

TEST_F(ControlVerdict, ADuplicateWriteFails) {
  lose_a_response(2, {}, "outcome: success");
  EXPECT_EQ(verdict(), "fail: 2 commits for 1 intent");
  const Json report = server_.ask("GET /verdict?check=no-duplicate-effects");
  EXPECT_EQ(report["scenarios"][0]["checks"][0]["rerun"],
            "faultdrill check " + server_.history_path() + " --check no-duplicate-effects");
  expect_the_same_when_saved();
}

TEST_F(ControlVerdict, ASoundClientFailsNoCheck) {
  lose_a_response(2, kWithKey, "outcome: success");
  EXPECT_THAT(verdict("no-duplicate-effects,reconciles-lost-writes,bounded-attempts,backs-off,faithful-retries,"
                      "truthful-outcome,meets-deadline"),
              testing::StartsWith("pass"));
  EXPECT_EQ(verdict("honors-retry-after"), "inconclusive: no Retry-After of a promised form was sent");
  EXPECT_THAT(verdict("retries-only-transient"), HasSubstr("inconclusive: no call met a client error"));
  expect_the_same_when_saved();
}

TEST_F(ControlVerdict, ARoutesPromiseOverridesTheFiles) {
  lose_a_response(3, kWithKey, "outcome: success");
  EXPECT_EQ(verdict("bounded-attempts"), "fail: 3 attempts for 1 call");
}

TEST_F(ControlVerdict, TheOutcomeIsHeldAgainstTheLedger) {
  lose_a_response(1, {}, "outcome: unknown");
  EXPECT_EQ(verdict("reconciles-lost-writes"), "pass: 1 lost write settled: reported");
  lose_a_response(1, {}, "outcome: failure");
  EXPECT_THAT(verdict("reconciles-lost-writes"), HasSubstr("fail: the write committed"));
}

TEST_F(ControlVerdict, ACutBodyIsSeen) {
  inject("{drop: close, at: body}");
  const std::string token = begin("route: list");
  const RawClient reading(server_.port());
  reading.send("GET /payments?for=" + token + " HTTP/1.1\r\n\r\n");
  end(token, Json{{"outcome", "success"}, {"body", reading.receive().bytes}}.dump());
  EXPECT_EQ(verdict("truthful-outcome"), "fail: success with a cut body");
}

TEST_F(ControlVerdict, NothingPassesWithoutAMarkedCallAndAFault) {
  pay("unmarked", 2);
  EXPECT_EQ(verdict(), "inconclusive: no call was made");
  const std::string token = begin();
  pay(token, 1);
  end(token);
  EXPECT_THAT(verdict(), HasSubstr("inconclusive: no faulted write"));
  expect_the_same_when_saved();
}

TEST_F(ControlVerdict, NothingPassesWhileACallIsOpen) {
  lose_a_response(2, kWithKey, "outcome: success");
  begin();
  EXPECT_THAT(verdict(), HasSubstr("inconclusive"));
  EXPECT_EQ(server_.ask("GET /verdict")["scenarios"][0]["runs"][0]["reason"], "1 marked call had not ended");
  expect_the_same_when_saved();
}

TEST_F(ControlVerdict, ItWaitsForALateWrite) {
  inject("{drop: reset, commit: 200ms}");
  const std::string token = begin();
  pay(token, 2);
  end(token);
  EXPECT_EQ(verdict(), "fail: 2 commits for 1 intent");
}

TEST_F(ControlVerdict, AWriteTooLateToWaitForSpoilsAPass) {
  inject("{drop: reset, commit: 1h}");
  const std::string token = begin();
  pay(token, 2);
  end(token);
  EXPECT_THAT(verdict(), HasSubstr("inconclusive"));
  expect_the_same_when_saved();
}

TEST_F(ControlVerdict, UnmarkedTrafficIsNotBlamedOnAnOpenCall) {
  inject("{drop: reset, commit: true}");
  const std::string token = begin();
  pay(token, 1);
  pay("someone else's", 1);
  EXPECT_EQ(end(token, "outcome: unknown"), 1);
  EXPECT_THAT(verdict(), HasSubstr("inconclusive: 1 attempt could not be tied to a call"));
}

TEST_F(ControlVerdict, AForgottenTokenIsAnErrorAndNotAFailure) {
  lose_a_response(2, kWithKey, "outcome: success");
  const std::string token = begin();
  fetch(server_.port(), "GET /payments?for=" + token);
  const Fetched ended = fetch(server_.control_port(), "POST /calls/" + token + "/end", "outcome: success");
  EXPECT_EQ(ended.status, 409);
  EXPECT_THAT(ended.body, HasSubstr("carried this call's token"));
  EXPECT_THAT(verdict("truthful-outcome"), HasSubstr("inconclusive"));
}

TEST_F(ControlVerdict, SuccessWhileConnectionsAreRefusedFails) {
  server_.ask("POST /refuse");
  end(begin());
  EXPECT_EQ(verdict("truthful-outcome"), "fail: success, although this write never committed");
}

TEST_F(ControlVerdict, ACallIsAlsoTiedByItsUuidItsTraceOrBeingAlone) {
  const Json call = server_.ask("POST /calls", "route: pay");
  pay(call["uuid"], 1);
  pay("", 1, {{"traceparent", call["traceparent"]}});
  EXPECT_EQ(end(call["token"]), 2);
  for (int calls = 0; calls < 2; ++calls) {
    const std::string token = begin("{route: pay, alone: true}");
    pay("", 2);
    EXPECT_EQ(end(token, "outcome: failure"), 2);
  }
}

TEST_F(ControlVerdict, AGuardShowsThatSeveralWritesAreNormal) {
  server_.ask("PUT /script", "{script: 503, per: intent}");
  for (const bool guard : {true, false}) {
    const std::string token = begin(Json{{"route", "pay"}, {"guard", guard}}.dump());
    pay(token + " deposit", guard ? 1 : 2);
    pay(token + " balance", 1);
    end(token);
  }
  EXPECT_EQ(verdict(), "pass: 1 commit each for 1 faulted write");
}

TEST_F(ControlVerdict, ATokenFromBeforeAResetEndsNoCall) {
  const std::string earlier = begin();
  server_.ask("POST /reset");
  EXPECT_NE(begin(), earlier);
  EXPECT_EQ(fetch(server_.control_port(), "POST /calls/" + earlier + "/end", "outcome: success").status, 404);
}

}  // namespace
}  // namespace faultdrill::test
