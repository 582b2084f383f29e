#pragma once

#include "runner/explore/case.hpp"
#include "runner/scenario_run.hpp"

namespace faultdrill::explore {

/// Plays cases one after another in one life of a stack, with a healthy call after each, and keeps the stack fit for
/// the next.
class Player {
 public:
  /// The stack has just started.
  Player(ScenarioRun& run, Rig& rig, const Subject& subject)
      : run_(run), rig_(rig), loop_(rig.loop()), subject_(subject), start_cost_(loop_.real_now()) {}

  /// Plays it again if the cases before it may have cut it short. `intent` follows its first call.
  Task<> play(const Case& which, Id& intent);
  Task<> restart();

 private:
  Task<bool> play_once(const Case& which, Id& intent);
  Task<> make_call(const Case& which, const Sequence& call);
  Task<bool> still_works();
  Task<> recover();
  Task<bool> wait_out_breaker();

  ScenarioRun& run_;
  Rig& rig_;
  Loop& loop_;
  const Subject& subject_;
  /// In real time.
  Duration start_cost_;
  size_t phases_ = 0;
  bool is_fresh_ = true;
  bool waiting_helps_ = true;
  /// Against a stack that retries less than it did, as one with a budget of retries will.
  bool restart_helps_ = true;
};

}  // namespace faultdrill::explore
