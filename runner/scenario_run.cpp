#include "runner/scenario_run.hpp"

#include <spdlog/spdlog.h>

#include "assertions/checks.hpp"
#include "assertions/retries.hpp"
#include "runner/safety_gate.hpp"

namespace faultdrill {
namespace {

constexpr Duration kScenarioWarmUp = 5s;
/// An attempt that a release provokes must come clearly after the answer.
constexpr Duration kPauseBeforeRelease = 250ms;

}  // namespace

Task<> ScenarioRun::run(std::function<Task<>()> phases) {
  co_await start_afresh();
  co_await phases();
  co_await release_held();
  co_await background_.drain();
  co_await watch();
  co_await rig_.launch().require_alive();
}

Task<> ScenarioRun::run_scenario_phases() {
  bool answered = true;
  for (const Node& node : job_.scenario->phases) {
    const Duration own_wait = job_.scenario->isolate ? longest_own_wait(true) : 0s;
    const ScenarioFacts facts{job_.main_tool().info.promises, own_wait, job_.info.backends.size()};
    for (const PhasePlan& phase : plan_phases(node, facts)) {
      if (answered || (phase.restart && !left_out_phases_)) {
        answered = co_await run_phase(phase);
      } else {
        left_out_phases_ = true;
      }
    }
  }
}

Task<> ScenarioRun::clean_up() {
  background_.cancel();
  if (switched_off_) co_await throw_switch(true);
  co_await rig_.stop();
  // After an error or an interrupt, too, the ledger must hold all that an upstream took.
  if (!rig_.stack().backend.upstreams.empty()) co_await settle_ledger();
}

Task<> ScenarioRun::start_afresh() {
  background_.cancel();
  if (switched_off_) co_await throw_switch(true);
  rig_.backend().refuse(false);
  starting_ = true;
  co_await rig_.start(job_.called);
  const StackFile& stack = rig_.stack();
  for (const ToolOptions* tool : job_.called) {
    if (stack.is_already_running() && !stack.stack.reset) {
      co_await wait_until_forgotten(*tool);
    } else {
      co_await require_healthy(rig_, *tool, kScenarioWarmUp);
    }
  }
  starting_ = used_ = false;
}

// With no way to reset the stack, its breaker must close, and empty its window if that is about to be judged.
Task<> ScenarioRun::wait_until_forgotten(const ToolOptions& tool) {
  const BreakerPromise breaker = tool.info.promises.breaker.value_or(BreakerPromise());
  const Duration patience = std::max(kLongestUnpromisedOpen, breaker.recovers_within());
  for (int call = 0; call < breaker.closes_after + breaker.probes.value_or(0); ++call)
    co_await require_healthy(rig_, tool, patience);
  if (breaker.window && judges_a_breaker(job_.info)) co_await sleep_for(loop_, scaled(*breaker.window, 1.25) + 1s);
}

Task<bool> ScenarioRun::run_phase(PhasePlan phase) {
  spdlog::debug("{}: {}", printable(job_.title()), printable(phase.name));
  if (phase.restart && used_) co_await start_afresh();
  const std::string fault = phase.fault();
  rig_.recorder().record(PhaseStarted{
      .name = phase.name, .fault = fault, .fails = phase.refuse || phase.script.fails(), .refused = phase.refuse});

  std::vector<const ToolOptions*> faulted = select_tools(phase.faulted_tools, rig_.stack(), job_.tool);
  if (phase.faulted_tools.empty()) faulted = job_.tool ? std::vector{job_.tool} : job_.called;
  rig_.backend().set_script(phase.script, [&](const Route& route) {
    return std::ranges::any_of(faulted, [&](const ToolOptions* tool) { return tool->info.name == route.tool; });
  });
  rig_.backend().refuse(phase.refuse, phase.script.backend);
  if (phase.release) rig_.backend().release();
  if (phase.drain) co_await background_.drain();
  if (phase.enable) co_await throw_switch(*phase.enable);

  const Time since = phase.from_last_attempt ? rig_.last_reached() : loop_.now();
  co_await sleep_until(loop_, since + phase.wait);
  if (!phase.traffic) co_return true;
  co_return co_await send(phase, *phase.traffic, since + phase.wait);
}

Task<bool> ScenarioRun::send(const PhasePlan& phase, const Traffic& traffic, Time since) {
  std::vector<const ToolOptions*> tools =
      traffic.tools.empty() ? std::vector{job_.tool} : select_tools(traffic.tools, rig_.stack(), job_.tool);
  // A replay may have nothing with which to call some of them.
  if (rig_.replay())
    std::erase_if(tools, [&](const ToolOptions* tool) { return std::ranges::count(job_.called, tool) == 0; });
  if (tools.empty()) co_return true;
  if (traffic.recorded) co_return co_await play_recording(phase, traffic, tools);
  const bool isolate = job_.scenario->isolate;
  time_left_ = traffic.lasts;
  TrafficHooks hooks{.pursue =
                         [&](size_t number, std::optional<Time> scheduled) {
                           const ToolOptions& tool = *tools[number % tools.size()];
                           return isolate ? pursue_in_isolation(phase, traffic, tool)
                                          : pursue(tool, traffic, scheduled);
                         },
                     .not_before = [&] { return rig_.next_call_at(); },
                     .end = [&] { return isolate ? loop_.now() + time_left_ : since + traffic.lasts; }};
  const bool answered = co_await send_traffic(loop_, traffic, background_, std::move(hooks));
  co_return answered || isolate || traffic.rate;
}

Task<Driver::Result> ScenarioRun::pursue(const ToolOptions& tool, const Traffic& traffic,
                                         std::optional<Time> scheduled) {
  used_ = true;
  Driver::Manner manner{.agent = traffic.agent && job_.info.protocol != Protocol::http,
                        .cancel_after = traffic.cancel_after,
                        .scheduled = scheduled};
  if (traffic.pinned || job_.scenario->isolate)
    manner.on_intent = [this](Id intent) { rig_.backend().pin(intent, false); };
  return rig_.pursue(tool, std::move(manner));
}

// Any stack may have a breaker. If the healthy call after an intent is shut out, the breaker may also have cut that
// intent short, so it is made again on a fresh stack.
Task<Driver::Result> ScenarioRun::pursue_in_isolation(const PhasePlan& phase, const Traffic& traffic,
                                                      const ToolOptions& tool) {
  while (true) {
    if (needs_restart_) co_await restart_after_watching();
    const bool was_fresh = !used_;
    co_await sleep_until(loop_, rig_.next_call_at());
    rig_.backend().refuse(phase.refuse, phase.script.backend);
    const Time start = loop_.now();
    const Driver::Result result = co_await pursue(tool, traffic, std::nullopt);
    time_left_ -= loop_.now() - start;
    rig_.backend().refuse(false);
    co_await release_held();
    if (!result.succeeded && !rig_.intents()[result.intent].recognised && result.attempts > 0)
      co_await sleep_for(loop_, kQuietGap + 100ms);

    needs_restart_ = result.outcome == Outcome::no_answer;
    if (needs_restart_) co_return result;
    const Driver::Result after = co_await rig_.healthy_call(tool);
    needs_restart_ = !after.succeeded || after.attempts == 0 ||
                     (result.attempts == 0 && (!phase.refuse || (rig_.replay() && result.succeeded)));
    if (!needs_restart_ || was_fresh) co_return result;
  }
}

Task<> ScenarioRun::restart_after_watching() {
  co_await watch();
  co_await start_afresh();
  needs_restart_ = false;
}

Task<> ScenarioRun::throw_switch(bool enable) {
  const KillSwitch& commands = rig_.stack().kill_switches.at(job_.main_tool().info.name);
  switched_off_ = !enable;
  if (enable) {
    co_await rig_.launch().run(commands.enable, "kill_switch.enable");
  } else {
    co_await rig_.launch().run(commands.disable, "kill_switch.disable");
  }
  rig_.recorder().record(SwitchSet{.enabled = enable});
}

// A retry loop that outlived its call shows itself once the attempt that it waits for fails.
Task<> ScenarioRun::release_held() {
  if (!rig_.backend().holds_requests()) co_return;
  co_await sleep_for(loop_, kPauseBeforeRelease);
  rig_.backend().release();
}

Task<> ScenarioRun::watch() {
  const Duration lasts =
      job_.scenario->watch.value_or(std::clamp<Duration>(scaled(longest_own_wait(false), 2.5), 2s, 30s));
  co_await sleep_for(loop_, lasts);
  co_await settle_ledger();
}

Task<> ScenarioRun::settle_ledger() {
  const Ledger& ledger = rig_.backend().ledger();
  while (ledger.pending() > 0) co_await sleep_until(loop_, ledger.settles_at());
}

Duration ScenarioRun::longest_own_wait(bool first_only) const {
  const History& history = rig_.recorder().history();
  const Index index(history);
  const std::vector<Duration> waits =
      own_waits(Trial(index, *history.find_tool(job_.main_tool().info.name)), first_only);
  return waits.empty() ? 0s : std::ranges::max(waits);
}

}  // namespace faultdrill
