#include "assertions/recovery.hpp"

#include "assertions/breaker_life.hpp"
#include "assertions/tally.hpp"

namespace faultdrill {
namespace {

constexpr size_t kLasting = 3;

Time switched_on_at(const Trial& trial) {
  const auto& switches = trial.index().history().all<SwitchSet>();
  if (switches.empty()) return {};
  return switches.back().enabled
             ? switches.back().t + trial.promises().kill_switch.value_or(KillSwitchPromise()).refresh
             : kForever;
}

/// When nothing stood in the way any more: faults, the calls that they held up, and the kill switch.
Time healed_at(const Trial& trial, const BreakerPromise& promise) {
  Time healed{};
  for (const Phase& phase : trial.index().phases()) {
    if (phase.started->fails) healed = phase.end;
  }
  for (const Call* call : trial.calls()) {
    const bool was_slow = call->duration() > promise.slow_call.value_or(kForever);
    const bool was_held_up = was_slow || !std::ranges::all_of(call->attempts, &Attempt::succeeded);
    if (call->faulted() && was_held_up) healed = std::max(healed, call->end());
  }
  return std::max(healed, switched_on_at(trial));
}

bool may_be_the_switchs(const Trial& trial, const Call& call) {
  const auto& switches = trial.index().history().all<SwitchSet>();
  return !switches.empty() && call.start() >= switches.front().t && call.start() < switched_on_at(trial);
}

/// A ratio can be reached by a success, which fills a window that still holds failures. The wait then starts there.
Time allowing_late_opening(const Trial& trial, const BreakerPromise& promise, Time healed) {
  if (!promise.ratio) return healed;
  Calls since_open;
  for (const Call& call : trial.index().calls()) {
    if (!since_open.empty() && since_open.back()->intent->launch != call.intent->launch) since_open.clear();
    if (!call.rejected() || call.intent->tool != &trial.tool()) {
      since_open.push_back(&call);
      continue;
    }
    if (since_open.empty() || may_be_the_switchs(trial, call)) continue;
    if (call.start() >= healed && since_open.back()->worked()) {
      const auto may_open = [&](BreakerCounts counting) {
        return promised_opening(trial.tool(), promise, counting, since_open).earliest < kForever;
      };
      return may_open(BreakerCounts::calls) || may_open(BreakerCounts::attempts) ? call.start() : healed;
    }
    since_open.clear();
  }
  return healed;
}

/// The calls after that time, less those rejected among more open calls than the stack was ever seen to take.
Calls calls_after(const Trial& trial, Time healed) {
  const Calls& calls = trial.calls();
  const std::vector<size_t> in_flight = others_in_flight(calls);
  size_t proven = 0;
  Calls after;
  for (size_t position = 0; position < calls.size(); ++position) {
    const Call& call = *calls[position];
    if (call.start() < healed) {
      if (call.worked()) proven = std::max(proven, in_flight[position]);
    } else if (call.ended && (in_flight[position] <= proven || !call.rejected())) {
      after.push_back(&call);
    }
  }
  return after;
}

/// A rejection that comes long after an earlier one, with a success before both and none between.
const Call* find_relapse(const Calls& after, Duration long_after) {
  const Call* first_of_run = nullptr;
  for (auto call = std::ranges::find_if(after, &Call::worked); call != after.end(); ++call) {
    if (!(*call)->rejected()) {
      first_of_run = nullptr;
    } else if (!first_of_run) {
      first_of_run = *call;
    } else if ((*call)->start() - first_of_run->start() >= long_after) {
      return first_of_run;
    }
  }
  return nullptr;
}

Evidence lead_up(const Calls& after, const Call& last) {
  return overview({after.begin(), std::ranges::find(after, &last) + 1});
}

void judge_promise(Tally& tally, const Trial& trial, const BreakerPromise& promise, Time healed, const Calls& after) {
  const Duration open_for = promise.open_for.value_or(0s);
  const std::string expected =
      fmt::format("lasting success {} after the fault is removed", describe(open_for + promise.ramp));
  if (const Call* relapse = promise.ramp == 0s ? find_relapse(after, open_for / 2) : nullptr) {
    return tally.fail(*relapse->intent, expected, "it opened again after a success, with the backend healthy",
                      [&] { return lead_up(after, *relapse); });
  }
  const Time due = healed + promise.recovers_within();
  const Time due_at_worst = due + trial.lag(healed, due);
  int probes_left = std::max(promise.probes.value_or(1), promise.closes_after);
  for (const Call* call : after) {
    if (call->start() < due_at_worst || probes_left-- > 0 || call->worked()) continue;
    return tally.fail(*call->intent, expected,
                      fmt::format("a call {} {} after the fault was removed",
                                  call->rejected() ? "was rejected" : "failed", describe(call->start() - healed)),
                      [&] { return lead_up(after, *call); });
  }
}

}  // namespace

CheckResult judge_recovery(const Trial& trial) {
  Tally tally;
  const BreakerPromise promise = trial.promises().breaker.value_or(BreakerPromise());
  const Time healed = allowing_late_opening(trial, promise, healed_at(trial, promise));
  const Calls after = calls_after(trial, healed);
  if (std::ranges::none_of(trial.calls(), [](const Call* call) { return met_fault(*call); }))
    return tally.conclude("", "no call met a fault");
  if (after.empty()) return tally.conclude("", "no call was made after the fault was removed");

  if (promise.open_for) judge_promise(tally, trial, promise, healed, after);
  const auto lasting = std::find_if_not(after.rbegin(), after.rend(), std::mem_fn(&Call::worked)).base();
  const Call& last = *after.back();
  if (static_cast<size_t>(after.end() - lasting) >= kLasting) {
    tally.pass();
    tally.weigh(to_seconds((*lasting)->start() - healed));
  } else if (last.has_successful_attempt() && !last.worked()) {
    tally.fail(last, "success once the backend is healthy",
               "the backend answered, and the call got " + describe_answer(last));
  }
  return tally.conclude(
      lasting == after.end()
          ? ""
          : fmt::format("lasting success {} after the fault was removed", describe((*lasting)->start() - healed)),
      fmt::format("no lasting success within {} of the fault's removal{}", describe(last.start() - healed),
                  promise.open_for ? "" : "; if the stack has a breaker, promise breaker.open_for"));
}

}  // namespace faultdrill
