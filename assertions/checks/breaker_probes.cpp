#include "assertions/breaker_life.hpp"
#include "assertions/checks.hpp"
#include "assertions/tally.hpp"

namespace faultdrill {
namespace {

Time arrival(const Call* call) { return call->attempts.front()->start(); }

/// Calls that were made once the breaker was known to be open, and reached the backend, in order of arrival.
Calls admitted_after_opening(const BreakerLife& life) {
  Calls admitted;
  std::ranges::copy_if(life.own, std::back_inserter(admitted), [&](const Call* call) {
    return call->start() >= life.first_rejected->end() && !call->attempts.empty();
  });
  std::ranges::sort(admitted, {}, arrival);
  return admitted;
}

/// Gives the most probes seen in one round.
size_t judge_rounds(Tally& tally, const BreakerPromise& promise, Duration open_for, const BreakerLife& life,
                    const Calls& admitted) {
  const Duration shut_for = scaled(open_for, 0.95) - 20ms;
  if (arrival(admitted.front()) < life.opened + shut_for) {
    const Call& early = *admitted.front();
    tally.fail(*early.intent, fmt::format("no attempt for {} after it opens", describe(open_for)),
               fmt::format("an attempt at most {} after it opened", describe(arrival(&early) - life.opened)),
               [&] { return overview(life.up_to(early)); });
    return 0;
  }
  // Each backend may have a breaker of its own.
  const size_t breakers = std::max<size_t>(1, backends_reached(life.own).size());
  Calls round;
  size_t most = 0;
  Time first_result = kForever;
  Time first_success = kForever;
  for (const Call* call : admitted) {
    if (arrival(call) >= first_success) break;
    if (arrival(call) >= first_result + shut_for) {
      round.clear();
      first_result = kForever;
    }
    round.push_back(call);
    if (promise.probes && round.size() > breakers * *promise.probes) {
      const std::string probes = counted(*promise.probes, "probe");
      const auto at_once = static_cast<size_t>(std::ranges::count_if(admitted, [&](const Call* other) {
        return arrival(other) >= arrival(round[0]) && arrival(other) < first_result;
      }));
      const bool overlaps = arrival(call) < first_result;
      tally.fail(
          *call->intent,
          overlaps ? "at most " + probes + " while it is half open" : "it opens again once " + probes + " failed",
          overlaps ? fmt::format("{} calls were let through at once", at_once)
                   : "calls still got through after the probes failed",
          [&] { return overview(round); });
      break;
    }
    most = std::max(most, round.size());
    first_result = std::min(first_result, call->attempts.front()->settled());
    for (const Attempt* attempt : call->attempts) {
      if (attempt->succeeded()) first_success = std::min(first_success, attempt->end());
    }
  }
  return most;
}

CheckResult judge_breaker_probes(const Trial& trial) {
  Tally tally;
  const BreakerPromise promise = trial.promises().breaker.value_or(BreakerPromise());
  const Duration open_for = promise.open_for.value_or(0s);
  size_t most_probes = 0;
  size_t rejections = 0;
  for (const BreakerLife& life : breaker_lives(trial, promise)) {
    if (!life.first_rejected) {
      tally.doubt("the breaker was never seen open");
      continue;
    }
    const Calls admitted = admitted_after_opening(life);
    if (!admitted.empty()) {
      most_probes = std::max(most_probes, judge_rounds(tally, promise, open_for, life, admitted));
    } else if (promise.probes && life.own.back()->start() > life.first_rejected->end() + promise.recovers_within()) {
      tally.doubt("no probe was let through");
    }
    rejections += std::ranges::count_if(life.own, &Call::rejected);
    if (life.own.back() != life.first_rejected) tally.pass();
  }
  const std::string probes =
      most_probes > 0 && promise.probes ? fmt::format("; {} let through at a time", counted(most_probes, "probe")) : "";
  tally.weigh(static_cast<double>(rejections));
  return tally.conclude(fmt::format("{} rejected while it was open{}", counted(rejections, "call"), probes),
                        "no call was made while it was open");
}

}  // namespace

const Check kBreakerProbes{"breaker-probes",
                           "Attempts arrive before open_for is over, more than the promised probes are let through, or "
                           "failed probes do not reopen it.",
                           "While half open, admit a fixed number of probes and reject the rest. Ignore results of "
                           "calls that began before it opened.",
                           judge_breaker_probes,
                           unless_open_for,
                           Basis::breaker};

}  // namespace faultdrill
