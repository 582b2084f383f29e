#include "driver/playback.hpp"
#include "runner/scenario_run.hpp"

namespace faultdrill {

Task<bool> ScenarioRun::play_recording(const PhasePlan& phase, const Traffic& traffic,
                                       std::vector<const ToolOptions*> tools) {
  std::set<const ToolOptions*> reached;
  const auto make_call = [&](const Recording::Call& call, Time due) -> Task<Driver::Result> {
    const ToolOptions tool = rig_.dealer().deal(call);
    const Driver::Result result = co_await pursue(tool, traffic, due);
    if (result.attempts > 0) reached.insert(call.tool);
    co_return result;
  };
  PlaybackHooks hooks{std::ref(make_call), [&] { return traffic.exceeds_limits ? Time() : rig_.next_call_at(); }};
  int at_once = traffic.concurrency;
  for (const ToolOptions* tool : tools) {
    if (!traffic.exceeds_limits) at_once = std::min(at_once, tool->info.promises.concurrency.value_or(at_once));
  }
  const bool answered = co_await play_back(loop_, rig_.replay()->calls_for(traffic, tools), at_once, std::move(hooks));
  if (!answered || phase.refuse) co_return answered;
  for (const ToolOptions* tool : tools) {
    if (!reached.contains(tool)) co_await reach_with(*tool, traffic);
  }
  co_return true;
}

// A tool's calls may all come after the part that was played, or while a breaker was open. It is still to be judged.
Task<> ScenarioRun::reach_with(const ToolOptions& tool, const Traffic& traffic) {
  co_await sleep_until(loop_, rig_.next_call_at());
  const Driver::Result result = co_await pursue(tool, traffic, std::nullopt);
  if (result.attempts > 0) co_return;
  co_await restart_after_watching();
  co_await sleep_until(loop_, rig_.next_call_at());
  co_await pursue(tool, traffic, std::nullopt);
}

}  // namespace faultdrill
