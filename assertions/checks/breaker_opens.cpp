#include "assertions/breaker_life.hpp"
#include "assertions/checks.hpp"
#include "assertions/tally.hpp"

namespace faultdrill {
namespace {

std::string failures_before(const BreakerLife& life, const Call& last) {
  size_t calls = 0;
  size_t attempts = 0;
  for (const Call* call : life.up_to(last)) {
    if (call == &last) break;
    const auto faulted = static_cast<size_t>(std::ranges::count_if(call->attempts, &Attempt::faulted));
    calls += faulted > 0;
    attempts += faulted;
  }
  return fmt::format("{} ({})", counted(calls, "faulted call"), counted(attempts, "attempt"));
}

void report_broken_promise(Tally& tally, const BreakerPromise& promise, const BreakerLife& life) {
  const std::string threshold = describe_threshold(promise);
  const Call* late = life.readings.front().too_late;
  if (!life.first_rejected) {
    const Call& last = *life.own.back();
    tally.fail(*late->intent, "no attempts after " + threshold,
               "no call was rejected after " + failures_before(life, last), [&] { return overview(life.own); });
    return;
  }
  const Call& rejected = *life.first_rejected;
  tally.fail(*rejected.intent, (late ? "no attempts after " : "no rejections before ") + threshold,
             fmt::format("it opened {} after {}", late ? "only" : "already", failures_before(life, rejected)),
             [&] { return overview(life.up_to(rejected)); });
}

void judge_speed(Tally& tally, const Trial& trial, const BreakerLife& life) {
  std::vector<Duration> durations;
  for (const Call* call : life.own) {
    if (call->rejected()) durations.push_back(call->duration());
  }
  const Duration fast = std::min<Duration>(400ms, trial.promises().deadline / 2);
  const Call& first = *life.first_rejected;
  // The quickest, since a rejection may have queued behind calls that were still open.
  if (const Duration took = std::ranges::min(durations); took > fast + trial.lag(first.start(), first.end())) {
    tally.fail(first, "rejections within " + describe(fast), "the quickest rejection took " + describe(took));
  }
}

CheckResult judge_breaker_opens(const Trial& trial) {
  Tally tally;
  const BreakerPromise promise = trial.promises().breaker.value_or(BreakerPromise());
  std::string seen = "it stayed closed below its threshold";
  for (const BreakerLife& life : breaker_lives(trial, promise)) {
    const bool mixes_in_successes = std::ranges::any_of(life.own, [](const Call* call) {
      return call->worked() && !call->intent->is_guard() && call->intent->phase && call->intent->phase->started->fails;
    });
    if (std::ranges::none_of(life.readings, &BreakerLife::Reading::holds)) {
      report_broken_promise(tally, promise, life);
    } else if (life.first_rejected) {
      judge_speed(tally, trial, life);
      if (tally.passes() == 0) seen = "it opened after " + failures_before(life, *life.first_rejected);
      tally.pass();
    } else if (mixes_in_successes && std::ranges::any_of(life.own, &Call::faulted)) {
      tally.weigh(0);
      tally.pass();
    } else {
      const Call& last = *life.own.back();
      tally.doubt(last.answered() ? "too few failures fell inside the window to reach the threshold"
                                  : "a call got " + describe_answer(last));
    }
  }
  return tally.conclude(seen, "no call met a fault");
}

std::string_view unless_threshold(const RunInfo& /*info*/, const ToolInfo& tool) {
  return tool.promises.makes("breaker.threshold") ? "" : "breaker.opens_after or ratio is not promised";
}

}  // namespace

const Check kBreakerOpens{
    "breaker-opens",
    "Under lasting failure, attempts go on past the promised threshold; or rejections are slow; or it opens too early.",
    "Share one breaker between calls, and count resets and timeouts as well as statuses. Do not retry its rejections.",
    judge_breaker_opens,
    unless_threshold,
    Basis::breaker};

}  // namespace faultdrill
