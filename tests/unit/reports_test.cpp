#include "tests/support/reports.hpp"

#include <gmock/gmock.h>

#include "common/base/text.hpp"

namespace faultdrill::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::vector<std::string> every_output(const Reported& reported) {
  return {reported.run.out, reported.run.err, reported.run.json,
          reported.junit(), reported.html(),  reported.markdown()};
}

TEST(Reports, EachExplainsAFailure) {
  const Reported reported(gateway_example("careless"), {"lost-write"});
  for (const std::string& text : {reported.junit(), reported.html(), reported.markdown()}) {
    EXPECT_THAT(text, AllOf(HasSubstr("1 commit for 1 intent"), HasSubstr("2 commits for 1 intent"),
                            HasSubstr("attempt 2 committed"), HasSubstr("Do not resend a write"),
                            HasSubstr("--tool send_invoice --check no-duplicate-effects --seed 7"),
                            HasSubstr("A script, not a language model")));
  }
  EXPECT_THAT(reported.junit(),
              HasSubstr(R"(classname="faultdrill.lost-write" name="no-duplicate-effects [send_invoice]")"));
  EXPECT_THAT(reported.markdown(), AllOf(StartsWith("# faultdrill validation record: FAIL"), HasSubstr("**Seed:** 7"),
                                         HasSubstr("**Started:** 2"), HasSubstr("| Approved by |")));
}

TEST(Reports, HoldTheFigures) {
  const Reported reported(gateway_example("sound"), {"runbook-dry-run", "retry-storm"});
  for (const std::string& text : {reported.html(), reported.markdown()}) {
    EXPECT_THAT(text, AllOf(HasSubstr("Runbook signals"), HasSubstr("Failed intents"), HasSubstr("amplification"),
                            HasSubstr("closed, open at")));
  }
}

TEST(Reports, OfSavedHistoriesDrawTheSameTimelines) {
  const Reported live(gateway_example("careless"), {"lost-write"});
  const Drill saved = drill({"check", live.files / "out", "--html", "-"});
  const auto body = [](const std::string& page) { return page.substr(page.find("<main>")); };
  EXPECT_THAT(saved.out, HasSubstr("<svg"));
  EXPECT_EQ(body(saved.out), body(live.html()));
}

TEST(Reports, SayWhyNothingRan) {
  const Reported reported("stack: {command: \"printf 'oops<b>\\\\377' >&2; false\"}\n" + kInvoiceTools);
  EXPECT_EQ(reported.run.status, 2);
  EXPECT_THAT(reported.junit(), AllOf(HasSubstr(R"(errors="1")"), HasSubstr("oops&lt;b&gt;\\xff")));
  EXPECT_THAT(reported.html(), HasSubstr("oops&lt;b&gt;\\xff"));
  EXPECT_THAT(reported.markdown(), HasSubstr("oops<b>\\xff"));
}

TEST(Reports, NeedAFileEach) {
  const Drill refused = drill_text(gateway_example("sound"), {"--html", "-", "--markdown", "-"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("two reports would go to -"));
}

TEST(Reports, HoldNoControlCharacterOrInvalidUtf8) {
  const auto reported = hostile_run();
  ASSERT_EQ(reported->run.status, 1) << reported->run;
  for (const std::string& text : every_output(*reported)) {
    EXPECT_THAT(text, HasSubstr("img src=x"));
    EXPECT_EQ(find_invalid_utf8(text), std::string::npos);
    EXPECT_EQ(text.find_first_of("\x01\x1b"), std::string::npos);
  }
}

TEST(Reports, HoldNoCredential) {
  const Reported reported(R"(
stack:
  protocol: http
  policy: {retry: {attempts: 3}}
  headers: {Authorization: Bearer hush-bearer, Cookie: sid=hush-cookie}
tools:
  find:
    arguments: {id: "{{token}}", api_key: hush-query}
    backend: GET /things/{id}
    respond: {body: "you sent hush-bearer and hush-cookie"}
promises: {attempts: 1}
)",
                          {"outage", "runbook-dry-run"});
  EXPECT_THAT(reported.html(), AllOf(HasSubstr("api_key=[redacted]"), HasSubstr("you sent [redacted] and [redacted]")));
  std::vector<std::string> texts = every_output(reported);
  for (const auto& entry : std::filesystem::directory_iterator(reported.files / "out"))
    texts.push_back(read_file(entry.path(), 1 << 24));
  for (const std::string& text : texts) EXPECT_THAT(text, Not(HasSubstr("hush")));
}

}  // namespace
}  // namespace faultdrill::test
