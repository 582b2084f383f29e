#include "runner/replay.hpp"

#include "assertions/checks.hpp"
#include "scenarios/catalog.hpp"

namespace faultdrill {
namespace {

/// These send one call at a time, so that neither overlap nor a breaker can hide a defect.
constexpr auto kMostTelling = name_list("agent-loop", "client-errors", "cut-body", "lost-write", "outage", "silence",
                                        "silent-write", "throttling");

}  // namespace

std::vector<const Recording::Call*> Replay::calls_for(const Traffic& traffic,
                                                      const std::vector<const ToolOptions*>& tools) const {
  std::vector<const Recording::Call*> calls;
  for (const Recording::Call& call : recording.calls) {
    if (std::ssize(calls) < traffic.intents && std::ranges::count(tools, call.tool) > 0) calls.push_back(&call);
  }
  return calls;
}

std::vector<Scenario> replay_scenarios(bool with_whole_catalog) {
  std::vector<Scenario> scenarios = load_catalog(check_names());
  std::erase_if(scenarios, [&](const Scenario& scenario) {
    return !with_whole_catalog && !scenario.plays_recording && std::ranges::count(kMostTelling, scenario.name) == 0;
  });
  std::ranges::stable_partition(scenarios, &Scenario::plays_recording);
  return scenarios;
}

void fit_to_recording(Job& job, const Replay& replay, const std::vector<std::string>& wanted_tools) {
  const Recording& recording = replay.recording;
  job.info.recording = recording.info;
  const auto is_recorded = [&](const ToolOptions* tool) { return recording.has_calls_to(*tool); };
  const auto is_left_out = [&](const ToolOptions* tool) {
    const bool is_wanted = wanted_tools.empty() || std::ranges::count(wanted_tools, tool->info.name) > 0;
    const bool is_played = job.scenario->plays_recording && !job.tool;
    return is_played ? !is_recorded(tool) || !is_wanted : !replay.can_call(*tool);
  };
  std::erase_if(job.called, is_left_out);
  if (job.tool ? is_recorded(job.tool) : std::ranges::any_of(job.called, is_recorded)) return;
  job.called.clear();
  job.skipped = "the recording has no call for it";
}

}  // namespace faultdrill
