#pragma once

#include "runner/rig.hpp"

namespace faultdrill {

/// A stack may have a breaker that it did not promise.
inline constexpr Duration kLongestUnpromisedOpen = 65s;

/// Takes one job through its phases. The rig records what happens.
class ScenarioRun {
 public:
  ScenarioRun(Rig& rig, const Job& job) : rig_(rig), loop_(rig.loop()), job_(job), background_(rig.loop()) {}

  /// Starts the stack, runs the phases, and watches on. Throws Error if the stack or one of its commands fails.
  Task<> run(std::function<Task<>()> phases);
  Task<> run_scenario_phases();
  /// False if a call went unanswered, after which the stack's state is anyone's guess.
  Task<bool> run_phase(PhasePlan phase);
  /// Ends the waits of requests that the stack has left open.
  Task<> release_held();
  /// Restarts or resets the stack, and makes a healthy call to each of the job's tools.
  Task<> start_afresh();
  /// After run() has ended or been cancelled: throws the kill switch back if need be, and stops the stack.
  Task<> clean_up();

  /// Whether it ended while the stack was starting, which another copy of the stack may have caused.
  [[nodiscard]] bool was_starting() const { return starting_; }

  [[nodiscard]] bool left_out_phases() const { return left_out_phases_; }

 private:
  Task<> wait_until_forgotten(const ToolOptions& tool);
  Task<bool> send(const PhasePlan& phase, const Traffic& traffic, Time since);
  // In replay_phase.cpp.
  Task<bool> play_recording(const PhasePlan& phase, const Traffic& traffic, std::vector<const ToolOptions*> tools);
  Task<> reach_with(const ToolOptions& tool, const Traffic& traffic);

  Task<Driver::Result> pursue(const ToolOptions& tool, const Traffic& traffic, std::optional<Time> scheduled);
  Task<Driver::Result> pursue_in_isolation(const PhasePlan& phase, const Traffic& traffic, const ToolOptions& tool);
  Task<> restart_after_watching();
  Task<> throw_switch(bool enable);

  Task<> watch();
  Task<> settle_ledger();
  [[nodiscard]] Duration longest_own_wait(bool first_only) const;

  Rig& rig_;
  Loop& loop_;
  const Job& job_;
  bool starting_ = false;
  bool left_out_phases_ = false;
  /// Whether this life of the stack has had any traffic.
  bool used_ = false;
  bool needs_restart_ = false;
  bool switched_off_ = false;
  /// What is left of an isolated phase's time, which only its own calls use up.
  Duration time_left_{};
  TaskGroup background_;
};

}  // namespace faultdrill
