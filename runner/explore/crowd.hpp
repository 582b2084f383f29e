#pragma once

#include "runner/explore/case.hpp"
#include "runner/explore/marks.hpp"
#include "runner/scenario_run.hpp"

namespace faultdrill::explore {

/// Plays many cases at once, so that their waits overlap. That is far faster than one at a time, above all where the
/// clock cannot jump, but is only true to a stack whose calls leave one another alone.
class Crowd {
 public:
  Crowd(ScenarioRun& run, Rig& rig, const Subject& subject, Marks& marks)
      : run_(run), rig_(rig), loop_(rig.loop()), subject_(subject), marks_(marks), cases_(loop_) {}

  /// Begins the case once there is room, and goes on once it has reached the backend, so that no queue builds up.
  Task<> add(const Case& which);
  Task<> finish();
  /// Whether calls were shut out, kept waiting or denied their retries. What they showed is then worth nothing.
  [[nodiscard]] bool is_disturbed() const;

 private:
  Task<> play(const Case& which, size_t place);
  Task<> make_call(const Sequence& call, size_t place);

  ScenarioRun& run_;
  Rig& rig_;
  Loop& loop_;
  const Subject& subject_;
  Marks& marks_;
  bool was_shut_out_ = false;
  size_t fell_short_ = 0;
  Duration kept_waiting_{};
  TaskGroup cases_;
};

}  // namespace faultdrill::explore
