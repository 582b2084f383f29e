#include "common/config/document.hpp"
#include "driver/reply.hpp"
#include "tests/support/matchers.hpp"

namespace faultdrill::test {
namespace {

Patterns defaults() { return read_patterns(Node()); }

void expect_reading(const Pattern& pattern, const std::vector<std::string>& meant,
                    const std::vector<std::string>& not_meant) {
  for (const std::string& text : meant) EXPECT_TRUE(pattern.found_in(text)) << text;
  for (const std::string& text : not_meant) EXPECT_FALSE(pattern.found_in(text)) << text;
}

TEST(Patterns, DoNotRetry) {
  expect_reading(defaults().do_not_retry,
                 {"Do NOT retry this tool call.", "Please don't retry", "don\xe2\x80\x99t call this tool again",
                  R"({"retryable": false})", R"({\"retryable\":false})", "retryable=False", "non-retryable error",
                  "This is not retriable", "It should not be retried", "Stop retrying.", R"({"do_not_retry": true})",
                  R"({"shouldRetry":false})", "Do not automatically resend it", "Do not try again.",
                  "No further retries will help"},
                 {"Please try again later", R"({"retryable": true})", R"({"do_not_retry": false})",
                  R"({"nonRetryable":false})", "HTTP 503 Service Unavailable", "Failed after 3 retries",
                  "Max retries exceeded with url", "Retry after 2 seconds"});
}

TEST(Patterns, UnknownOutcome) {
  expect_reading(
      defaults().unknown_outcome,
      {"Outcome unknown", "The outcome of this payment is unknown", R"({"outcome":"unknown"})", "UNKNOWN_OUTCOME",
       R"({"outcomeUnknown":true})", "It may or may not have been sent", "The charge might have succeeded",
       "Could not confirm the write", "It is not known whether it was applied", R"({"status":"unknown"})"},
      {"Unknown error", "fetch failed", R"({"unknown_outcome": false})", "CRM dependency error (status: unknown)",
       "The service may have crashed", "The write was not applied", "The service may have been restarted"});
}

TEST(Patterns, Fallback) {
  expect_reading(defaults().fallback,
                 {"[stale] total 120", R"({"fallback":true})", R"({"isStale":true})", "served from cache",
                  "X-Cache-Status: STALE"},
                 {R"({"stale":false,"cached":false})", R"({"fallback": null})", "not cached", "stalemate", "{}"});
}

TEST(Patterns, Failure) {
  expect_reading(defaults().failure, {"Error: 503", "[error] no", "Failed to fetch", R"({"ok": false})"},
                 {"0 errors", R"({"error":{"code":503}})", R"({"error": null})", "Errors are rare"});
}

TEST(Patterns, AGivenOneReplacesItsDefault) {
  const Patterns given = read_patterns(parse_document("f", "{do_not_retry: [nicht wiederholen, halt], fallback: []}"));
  expect_reading(given.do_not_retry, {"Bitte NICHT wiederholen", "halt"}, {"do not retry"});
  expect_reading(given.fallback, {}, {"stale"});
}

TEST(StatedWait, IsReadWithItsUnit) {
  EXPECT_EQ(stated_wait("Rate limited. Retry after 30 seconds."), 30s);
  EXPECT_EQ(stated_wait(R"({"retry_after_ms": 250})"), 250ms);
  EXPECT_EQ(stated_wait(R"({"retryAfterSeconds":2})"), 2s);
  EXPECT_EQ(stated_wait("try again in 1.5 minutes"), 90s);
  EXPECT_EQ(stated_wait("Retry-After: 7"), 7s);
  EXPECT_FALSE(stated_wait("Failed after 3 attempts"));
  EXPECT_FALSE(stated_wait("timed out waiting 500 ms for headers"));
}

}  // namespace
}  // namespace faultdrill::test
