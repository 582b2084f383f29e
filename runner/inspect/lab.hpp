#pragma once

#include "runner/inspect/findings.hpp"
#include "runner/inspect/seen.hpp"
#include "runner/scenario_run.hpp"

namespace faultdrill::inspect {

/// In real time: the most that one study takes, and that one experiment in it is waited for.
inline constexpr Duration kStudyBudget = 180s;
inline constexpr Duration kPatience = 20s;
/// On the stack's clock: the longest that anything is waited for.
inline constexpr Duration kHorizon = 65min;

/// Ends a study that has used up its budget. What it has found by then stands.
struct OutOfTime : std::exception {};

/// A script's step for a failure, named as promises name it, with more keys as a scenario would write them.
std::string fault_step(std::string_view fault, std::string_view more);
inline std::string lasting(std::string_view fault) { return fault_step(fault, "times: forever"); }

/// Where experiments on one tool of one started stack are made.
class Lab {
 public:
  Lab(ScenarioRun& run, Rig& rig, const Job& job, Limits limits);

  Loop& loop() { return loop_; }
  [[nodiscard]] const ToolOptions& tool() const { return *job_.tool; }
  /// The other tools that may be called.
  [[nodiscard]] std::vector<const ToolOptions*> others() const;
  [[nodiscard]] const Limits& limits() const { return limits_; }
  [[nodiscard]] bool skips_time() const { return rig_.skips_time(); }
  /// Whether a restart makes the stack forget its past calls.
  [[nodiscard]] bool can_reset() const;
  /// How many calls may overlap and still be told apart, and not meet a limit.
  [[nodiscard]] int most_at_once() const;
  /// The same for calls that do not wait their turn.
  [[nodiscard]] int most_in_a_burst() const;
  /// How long the stack takes to note a result.
  [[nodiscard]] Duration settling_time() const;

  /// Restarts the stack, unless it has met no fault since it started.
  Task<> afresh();
  /// Each later call takes these steps, written as in a scenario.
  Task<> inject(std::string steps);
  /// Waits until the stack's rate limit has room.
  Sleep turn() { return sleep_until(loop_, rig_.next_call_at()); }
  /// A call that meets the injected steps. It does not wait its turn.
  Task<Driver::Result> call();
  /// Watches that many such calls: all at once, or each in its turn and this far apart.
  Task<SeenCalls> burst(int calls, Duration apart = 0s);
  /// Whether a healthy call reaches the backend.
  Task<bool> admits(const ToolOptions& tool);
  Task<bool> admits() { return admits(tool()); }
  /// Whether that many in a row do.
  Task<bool> admits_all(int calls);
  /// For calls that may go on after their experiment.
  TaskGroup& background() { return background_; }

  /// Runs the traffic as long as patience lasts, and gives the tool's calls since `mark`.
  Task<SeenCalls> watch(Id mark, Task<> traffic);
  [[nodiscard]] SeenCalls calls_since(Id mark) const;
  [[nodiscard]] Id mark_now() const;
  [[nodiscard]] Id mark_of_start() const { return start_mark_; }
  /// Gives whether that time came before patience ran out.
  Task<bool> rest_until(Time time, Duration patience = kPatience);

 private:
  Task<> send_burst(int calls, Duration apart);
  void require_budget() const;
  /// Gives whether the task ended.
  Task<bool> outlast(Task<>& task, Duration patience);

  ScenarioRun& run_;
  Rig& rig_;
  Loop& loop_;
  const Job& job_;
  Limits limits_;
  Duration budget_ends_;
  Id start_mark_ = 1;
  bool used_ = false;
  TaskGroup background_;
};

}  // namespace faultdrill::inspect
