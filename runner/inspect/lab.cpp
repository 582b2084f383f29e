#include "runner/inspect/lab.hpp"

#include <fmt/format.h>

#include "common/config/document.hpp"

namespace faultdrill::inspect {
namespace {

/// The clock of a crowded machine jumps by 2 s or not at all.
constexpr Duration kShortestLook = 3s;

Task<> wake_at(Loop& loop, Time time) { co_await sleep_until(loop, time); }

Task<> without_result(Task<Driver::Result> call) { co_await call; }

}  // namespace

std::string fault_step(std::string_view fault, std::string_view more) {
  const std::string_view key = is_digit(fault.front()) ? "status" : "drop";
  return fmt::format("{{{}: {}, {}}}", key, fault == "timeout" ? "hang" : fault, more);
}

Lab::Lab(ScenarioRun& run, Rig& rig, const Job& job, Limits limits)
    : run_(run),
      rig_(rig),
      loop_(rig.loop()),
      job_(job),
      limits_(limits),
      budget_ends_(loop_.real_now() + kStudyBudget),
      background_(loop_) {}

std::vector<const ToolOptions*> Lab::others() const {
  std::vector<const ToolOptions*> others;
  for (const ToolOptions& other : rig_.stack().tools) {
    if (&other != job_.tool && std::ranges::count(job_.info.tools, other.info.name, &ToolInfo::name) > 0)
      others.push_back(&other);
  }
  return others;
}

bool Lab::can_reset() const { return !rig_.stack().is_already_running() || rig_.stack().stack.reset; }

int Lab::most_at_once() const {
  constexpr double kMost = 64;
  if (!rig_.intents()[1].recognised) return 1;
  const bool is_limited = limits_.concurrency && limits_.concurrency->seen;
  // One place is left for a healthy call.
  return static_cast<int>(is_limited ? std::clamp(limits_.concurrency->low - 1, 1.0, kMost) : kMost);
}

int Lab::most_in_a_burst() const {
  return limits_.rate ? std::min(most_at_once(), limits_.burst.value_or(limits_.calls_in_a_row) / 2) : most_at_once();
}

Duration Lab::settling_time() const {
  const Index index(rig_.recorder().history());
  const Trial trial(index, *index.history().find_tool(tool().info.name));
  return std::clamp<Duration>(usual_delay(trial), 2ms, 20ms);
}

Task<> Lab::afresh() {
  require_budget();
  if (!std::exchange(used_, false)) co_return;
  background_.cancel();
  start_mark_ = mark_now();
  co_await run_.start_afresh();
  // It may be only half open.
  constexpr int kCallsToClose = 10;
  if (!can_reset()) co_await admits_all(kCallsToClose);
}

Task<> Lab::inject(std::string steps) {
  used_ = true;
  PhasePlan phase;
  phase.script.steps = read_steps(parse_document("inspect", "[" + steps + "]"));
  phase.script.per = Script::Per::intent;
  phase.name = steps.empty() ? "healthy" : phase.fault();
  co_await run_.run_phase(std::move(phase));
}

Task<Driver::Result> Lab::call() {
  require_budget();
  Driver::Manner manner{.cancel_after = 2 * kHorizon};
  Driver::Result result = co_await rig_.pursue(tool(), std::move(manner));
  if (result.attempts > 0 && !rig_.intents()[result.intent].recognised) co_await sleep_for(loop_, kQuietGap + 100ms);
  co_return result;
}

Task<SeenCalls> Lab::burst(int calls, Duration apart) {
  const Id mark = mark_now();
  return watch(mark, send_burst(calls, apart));
}

Task<> Lab::send_burst(int calls, Duration apart) {
  TaskGroup open(loop_);
  for (int sent = 0; sent < calls; ++sent) {
    if (apart > 0s) co_await sleep_until(loop_, std::max(rig_.next_call_at(), loop_.now() + (sent > 0) * apart));
    open.add(without_result(call()));
  }
  co_await open.drain();
}

Task<bool> Lab::admits(const ToolOptions& tool) {
  require_budget();
  const Driver::Result result = co_await rig_.healthy_call(tool);
  co_return result.attempts > 0;
}

Task<bool> Lab::admits_all(int calls) {
  bool admitted = true;
  for (int sent = 0; sent < calls && admitted; ++sent) admitted = co_await admits();
  co_return admitted;
}

Task<SeenCalls> Lab::watch(Id mark, Task<> traffic) {
  const bool ended = co_await outlast(traffic, kPatience);
  if (ended) traffic.result();
  SeenCalls calls = calls_since(mark);
  if (!ended) {
    // A call that is never closed would lay claim to every later request that has no token.
    co_await inject("");
    rig_.backend().release();
    co_await wait_for(loop_, traffic, loop_.now() + kShortestLook);
  }
  co_return calls;
}

SeenCalls Lab::calls_since(Id mark) const {
  const Index index(rig_.recorder().history());
  return calls_from(Trial(index, *index.history().find_tool(tool().info.name)), mark, loop_.now());
}

Id Lab::mark_now() const { return static_cast<Id>(rig_.recorder().history().all<IntentMade>().size()) + 1; }

Task<bool> Lab::rest_until(Time time, Duration patience) {
  Task<> resting = wake_at(loop_, time);
  co_return co_await outlast(resting, patience);
}

void Lab::require_budget() const {
  if (loop_.real_now() > budget_ends_) throw OutOfTime();
}

// Timers run on the stack's clock, and the limits are in real time, so it looks up now and then.
Task<bool> Lab::outlast(Task<>& task, Duration patience) {
  const Time start = loop_.now();
  const Duration real_start = loop_.real_now();
  while (task.running() && loop_.now() - start < kHorizon && loop_.real_now() - real_start < patience) {
    require_budget();
    const Duration step = std::max(kShortestLook, (loop_.now() - start) / 8);
    co_await wait_for(loop_, task, std::min(loop_.now() + step, start + kHorizon));
  }
  co_return !task.running();
}

}  // namespace faultdrill::inspect
