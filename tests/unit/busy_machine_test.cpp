#include "assertions/judge.hpp"
#include "common/config/document.hpp"
#include "common/history/recorder.hpp"
#include "tests/support/matchers.hpp"

namespace faultdrill::test {
namespace {

/// A history written by hand, with timing that no test could ask of a machine.
class Story {
 public:
  Story(const std::string& check, const std::string& promises)
      : recorder_(info(check, promises), {.clock = [this] { return now_; }}) {
    recorder_.record(PhaseStarted{.name = "outage", .fault = "503", .fails = true});
  }

  /// One call, with an attempt for each status. `waits` come between them.
  void call(const std::vector<int>& statuses, Outcome outcome, const std::vector<Duration>& waits = {}) {
    const Id id = ++calls_;
    now_ += 120ms;
    recorder_.record(IntentMade{.id = id, .tool = "t"});
    recorder_.record(CallSent{.id = id, .intent = id});
    for (size_t place = 0; place < statuses.size(); ++place) {
      now_ += place == 0 ? 1ms : waits.at(place - 1);
      const char* note = statuses[place] == 200 ? "" : "503";
      recorder_.record(RequestArrived{.id = ++requests_, .intent = id, .tie = Tie::token, .tool = "t", .note = note});
      recorder_.record(ResponseEnded{.request = requests_,
                                     .status = statuses[place],
                                     .retry_after = statuses[place] == 429 ? 5s : 0s,
                                     .retry_form = "seconds"});
    }
    recorder_.record(CallEnded{.call = id, .outcome = outcome});
  }
  void lag(Duration by) { recorder_.record(Lagged{.by = by}); }

  Verdict verdict() {
    recorder_.record(RunEnded());
    return judge(recorder_.history()).verdict;
  }

 private:
  static RunInfo info(const std::string& check, const std::string& promises) {
    RunInfo info{.tool = "t", .checks = {check}};
    info.tools.emplace_back().name = "t";
    info.tools.back().promises = read_promises(parse_document("promises", promises));
    return info;
  }

  Time now_{};
  Id calls_ = 0;
  Id requests_ = 0;
  Recorder recorder_;
};

const std::string kOpensAfterTwo = "breaker: {opens_after: 2, open_for: 30s}";

TEST(BusyMachine, ASuccessThatTheStackTimedOutOnMayOpenItsBreaker) {
  for (const auto& [seen, verdict] :
       {std::pair(Outcome::tool_error, Verdict::pass), {Outcome::success, Verdict::fail}}) {
    Story story("breaker-opens", kOpensAfterTwo);
    story.call({503}, Outcome::tool_error);
    story.call({200}, seen);
    story.call({}, Outcome::tool_error);
    EXPECT_EQ(story.verdict(), verdict);
  }
}

TEST(BusyMachine, LagDoesNotExcuseABreakerThatOpensOneCallLate) {
  Story story("breaker-opens", kOpensAfterTwo);
  for (int call = 0; call < 3; ++call) {
    story.call({503}, Outcome::tool_error);
    story.lag(300ms);
  }
  story.call({}, Outcome::tool_error);
  EXPECT_EQ(story.verdict(), Verdict::fail);
}

TEST(BusyMachine, AStallExcusesAnEarlyRetryOnlyIfATimeoutFitsInIt) {
  const auto verdict = [](Duration wait, Duration lag) {
    Story story("honors-retry-after", "{}");
    story.call({429, 200}, Outcome::success, {wait});
    story.lag(lag);
    return story.verdict();
  };
  EXPECT_EQ(verdict(700ms, 500ms), Verdict::inconclusive);
  EXPECT_EQ(verdict(700ms, 10ms), Verdict::fail);
  EXPECT_EQ(verdict(100ms, 500ms), Verdict::fail);
}

TEST(BusyMachine, DelaysDoNotHideAFastLoop) {
  Story story("backs-off", "{}");
  for (int call = 0; call < 20; ++call) {
    const Duration wait = call % 2 == 0 ? 1ms : 200ms;
    story.call({503, 503, 503}, Outcome::tool_error, {wait, wait});
  }
  EXPECT_EQ(story.verdict(), Verdict::fail);
}

}  // namespace
}  // namespace faultdrill::test
