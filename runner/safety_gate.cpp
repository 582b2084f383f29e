#include "runner/safety_gate.hpp"

#include <fmt/format.h>

#include "assertions/judge.hpp"
#include "assertions/timeline.hpp"
#include "runner/replay_gate.hpp"

namespace faultdrill {
namespace {

constexpr Duration kWarmUp = 3s;
constexpr Duration kRest = 250ms;
constexpr std::string_view kAllowWrites = "if the stack cannot reach a real service, pass --allow-writes";

Task<> try_tools(Rig& rig, std::vector<const ToolOptions*> tools, bool needs_proof) {
  bool proven = !needs_proof;
  for (const ToolOptions* tool : tools) {
    const bool is_read = tool->info.effect == Effect::read;
    if (!is_read && !proven) {
      throw Error(
          printable(fmt::format("no read reached the backend with its token, so {} was not called", tool->info.name)) +
          fmt::format("\n  hint: put {{{{token}}}} in a read tool's arguments; or, {}", kAllowWrites));
    }
    // The gate's history is not kept, so its writes must leave no record upstream. A made-up answer may well fail.
    const bool is_kept_back = !is_read && !rig.stack().backend.upstreams.empty();
    if (is_kept_back) rig.backend().keep_writes_from_upstreams();
    Duration patience = is_read ? kWarmUp : 0s;
    if (is_read && rig.stack().is_already_running())
      patience += tool->info.promises.breaker.value_or(BreakerPromise()).recovers_within();
    const bool uses_own_arguments = !rig.replay() || tool->has_own_arguments();
    if (uses_own_arguments && is_kept_back) {
      const Driver::Result result = co_await rig.healthy_call(*tool);
      if (result.attempts == 0) fail_unhealthy(rig, *tool, result);
    } else if (uses_own_arguments) {
      const Driver::Result result = co_await require_healthy(rig, *tool, patience);
      proven |= rig.intents()[result.intent].recognised;
    }
    if (rig.replay()) proven |= co_await prove_recorded_calls(rig, *rig.replay(), *tool, patience, needs_proof);
  }
  // A moment's rest shows whether the stack can share the clock, before any scenario relies on it.
  if (rig.shares_clock()) co_await sleep_for(rig.loop(), kRest);
}

/// The tools that the jobs call, the reads first; and before them a read to prove the way, if none is called.
std::vector<const ToolOptions*> tools_to_try(const StackFile& stack, const std::vector<Job>& jobs, const Replay* replay,
                                             bool needs_proof) {
  std::vector<const ToolOptions*> tools;
  const auto add = [&](const ToolOptions* tool) {
    if (std::ranges::count(tools, tool) == 0) tools.push_back(tool);
  };
  for (const Job& job : jobs) {
    if (job.skipped.empty()) std::ranges::for_each(job.called, add);
  }
  const auto is_read = [](const ToolOptions* tool) { return tool->info.effect == Effect::read; };
  if (needs_proof && !std::ranges::all_of(tools, is_read)) {
    const ToolOptions* witness = nullptr;
    for (const ToolOptions& tool : stack.tools) {
      if (replay && !replay->can_call(tool)) continue;
      const bool has_token = tool.has_token();
      if (is_read(&tool) && (!witness || has_token)) witness = &tool;
      if (is_read(&tool) && has_token) break;
    }
    if (!witness) {
      throw Error(
          fmt::format("{} has no read tool, so nothing can show that writes go to the fake backend\n  hint: add a read "
                      "tool; or, {}",
                      printable(stack.path), kAllowWrites));
    }
    add(witness);
  }
  std::ranges::stable_partition(tools, is_read);
  return tools;
}

}  // namespace

void fail_unhealthy(Rig& rig, const ToolOptions& tool, const Driver::Result& result) {
  const History& history = rig.recorder().history();
  const Index index(history);
  const bool arrived = result.attempts > 0;
  std::string text = printable(fmt::format("with no fault, a call to {} {}", tool.info.name,
                                           arrived ? "failed" : "did not reach the backend on " + tool.info.route));
  text += "\n  it got " + printable(describe_answer(index.calls().back()));
  const std::vector<std::string> unrouted = describe_unrouted(history);
  for (const std::string& line : unrouted) text += "\n  " + printable(line);
  std::string_view hint = "point the stack at {{backend}}, in stack.env or stack.files, and check the tool's arguments";
  if (arrived) hint = "if the stack needs certain fields in the backend's answer, give them under the tool's respond";
  if (arrived && index.calls().back().unreadable())
    hint = "the model must be shown the tool's result; if a healthy one sounds like a failure, set patterns.failure";
  if (!unrouted.empty()) hint = "correct the tool's backend route, or list other requests under routes";
  if (arrived && !rig.stack().backend.upstreams.empty())
    hint = "the upstream must accept the tool's arguments, a fresh token included, and the stack's credentials";
  if (const auto& doubts = history.all<UpstreamDoubted>(); !doubts.empty()) {
    text += "\n  " + printable(doubts.back().problem);
    hint = "the upstream must be running, and answer when nothing is faulted";
  }
  throw StackDown(fmt::format("{}\n  hint: {}{}", text, hint, rig.launch().last_output()));
}

Task<Driver::Result> require_healthy(Rig& rig, const ToolOptions& tool, Duration patience) {
  Loop& loop = rig.loop();
  const Time give_up = loop.now() + patience;
  for (Duration pause = 50ms;; pause = std::min<Duration>(2 * pause, 1s)) {
    const Driver::Result result = co_await rig.healthy_call(tool);
    if (result.succeeded && result.attempts > 0) co_return result;
    co_await rig.launch().require_alive();
    // A success that the backend never saw may have come from a real service.
    const bool may_pass = result.attempts == 0 && (!result.succeeded || rig.stack().is_already_running()) &&
                          result.outcome != Outcome::no_answer;
    if (!may_pass || loop.now() >= give_up) fail_unhealthy(rig, tool, result);
    co_await sleep_for(loop, pause);
  }
}

void pass_safety_gate(RunShared& shared, const std::vector<Job>& jobs) {
  // The embedded gateway can reach nothing but the fake backend.
  const bool needs_proof = !shared.options.allow_writes && !shared.stack.gateway;
  const std::vector<const ToolOptions*> tools = tools_to_try(shared.stack, jobs, shared.options.replay, needs_proof);
  if (tools.empty()) return;
  RunInfo info{.scenario = "safety-gate", .seed = shared.options.seed};
  for (const ToolOptions* tool : tools) info.tools.push_back(tool->info);
  Rig rig(shared, std::move(info), {});
  const auto finishes = [&](Task<> task) {
    const bool finished = rig.loop().run(finishes_before(rig.loop(), task, shared.interrupt));
    if (finished) task.result();
    return finished;
  };
  try {
    if (!finishes(rig.start(tools))) return;
  } catch (const StackDown&) {
    if (!rig.shares_clock() || !rig.launch().has_died()) throw;
    // No tool has been called, so it is safe to try again.
    rig.loop().run(rig.stop());
    shared.real_time.fall_back("the stack does not start with the clock library");
    return pass_safety_gate(shared, jobs);
  }
  finishes(try_tools(rig, tools, needs_proof));
  rig.settle_clock();
}

}  // namespace faultdrill
