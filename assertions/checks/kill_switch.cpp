#include "assertions/checks.hpp"
#include "assertions/tally.hpp"

namespace faultdrill {
namespace {

void judge_span(Tally& tally, const Trial& trial, const SwitchSet& thrown, Time until) {
  const Duration refresh = trial.promises().kill_switch.value_or(KillSwitchPromise()).refresh;
  // A cached flag is often read again only by the first call after it expires.
  const Time due = thrown.t + scaled(refresh, 1.15) + 250ms;
  const Time noticed = due + trial.lag(due, due);
  Calls calls;
  std::ranges::copy_if(trial.calls(), std::back_inserter(calls), [&](const Call* call) {
    return call->start() >= noticed && call->end() <= until && call->ended;
  });
  if (calls.empty())
    return tally.doubt(fmt::format("no call was made once {} had had its time", thrown.enabled ? "enable" : "disable"));

  // After an outage a breaker may hold calls back for a while yet.
  const bool had_outage =
      std::ranges::any_of(trial.index().phases(), [](const Phase& phase) { return phase.started->fails; });
  if (thrown.enabled && had_outage) calls = {calls.back()};
  const auto wrong =
      std::ranges::find_if(calls, [&](const Call* call) { return call->attempts.empty() == thrown.enabled; });
  if (wrong == calls.end()) return tally.pass();
  const std::string since = describe((*wrong)->start() - thrown.t);
  tally.fail(
      *(*wrong)->intent,
      fmt::format(
          fmt::runtime(thrown.enabled ? "attempts resume within {} of enable" : "attempts stop within {} of disable"),
          describe(refresh)),
      thrown.enabled ? "still no attempt " + since + " after enable" : "an attempt " + since + " after disable", [&] {
        Evidence evidence = timeline(**wrong);
        evidence.insert(evidence.begin(),
                        {thrown.t, thrown.line, Lane::harness, thrown.enabled ? "enable ran" : "disable ran"});
        return evidence;
      });
}

CheckResult judge_kill_switch(const Trial& trial) {
  Tally tally;
  const auto& switches = trial.index().history().all<SwitchSet>();
  for (size_t position = 0; position < switches.size(); ++position) {
    judge_span(tally, trial, switches[position], position + 1 < switches.size() ? switches[position + 1].t : kForever);
  }
  return tally.conclude(
      switches.size() > 1 ? "attempts stopped after disable and resumed after enable" : "attempts followed the switch",
      "the switch was never thrown");
}

std::string_view unless_switch_promised(const RunInfo& /*info*/, const ToolInfo& tool) {
  return tool.promises.kill_switch ? "" : "kill_switch is not promised";
}

}  // namespace

const Check kKillSwitch{"kill-switch",
                        "Attempts go on after disable plus refresh, or do not resume after enable.",
                        "Read the flag in every tool, on each call or on a timer, and not only at start-up.",
                        judge_kill_switch,
                        unless_switch_promised,
                        Basis::rejections};

}  // namespace faultdrill
