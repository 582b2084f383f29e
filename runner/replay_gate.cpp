#include "runner/replay_gate.hpp"

#include <fmt/format.h>

#include "runner/safety_gate.hpp"

namespace faultdrill {
namespace {

constexpr size_t kMostTried = 50;

std::vector<const Recording::Call*> first_distinct_calls(const Recording& recording, const ToolOptions& tool) {
  std::vector<const Recording::Call*> calls;
  std::unordered_set<uint64_t> digests;
  for (const Recording::Call& call : recording.calls) {
    if (call.tool == &tool && calls.size() < kMostTried && digests.insert(call.digest).second) calls.push_back(&call);
  }
  return calls;
}

[[noreturn]] void fail_strayed(const ToolOptions& tool) {
  throw Error(fmt::format(
      "a recorded call to {} succeeded without reaching the backend, so it may have gone to a real service\n  hint: "
      "look for an address in the recorded arguments; or, if the stack cannot reach one, pass --allow-writes",
      printable(tool.info.name)));
}

}  // namespace

Task<bool> prove_recorded_calls(Rig& rig, Replay& replay, const ToolOptions& tool, Duration patience,
                                bool needs_proof) {
  const std::vector<const Recording::Call*> calls = first_distinct_calls(replay.recording, tool);
  if (calls.empty()) co_return false;
  const bool may_do_harm = needs_proof && tool.info.effect != Effect::read;
  const bool gets_made_up_answers = tool.info.effect != Effect::read && !rig.stack().backend.upstreams.empty();
  ProvenCalls proven;
  bool recognised = false;
  for (const Recording::Call* call : calls) {
    const ToolOptions recorded = replay.recording.load(*call);
    const Driver::Result result = co_await rig.healthy_call(recorded);
    const bool is_very_first = !tool.has_own_arguments() && call == calls.front();
    if (may_do_harm && is_very_first && result.attempts == 0) fail_unhealthy(rig, tool, result);
    if (may_do_harm && result.succeeded && result.attempts == 0) fail_strayed(tool);
    if (result.attempts > 0 && (result.succeeded || gets_made_up_answers)) proven.calls.push_back(call);
    recognised |= rig.intents()[result.intent].recognised;
    if (result.outcome == Outcome::no_answer) break;
  }

  const ToolOptions first = replay.recording.load(*(proven.calls.empty() ? calls : proven.calls).front());
  if (proven.calls.empty()) {
    // The stack may have been warming up. If not, this says what went wrong.
    const Driver::Result result = co_await require_healthy(rig, first, patience);
    recognised |= rig.intents()[result.intent].recognised;
    proven.calls = {calls.front()};
  }
  const Driver::Result repeat = co_await rig.healthy_call(first);
  proven.are_remembered = repeat.attempts == 0;
  proven.are_traced = std::ranges::any_of(rig.recorder().history().all<RequestArrived>(), [&](const auto& request) {
    return request.tool == tool.info.name && request.tie == Tie::trace;
  });
  replay.proven[tool.info.name] = std::move(proven);
  co_return recognised;
}

}  // namespace faultdrill
