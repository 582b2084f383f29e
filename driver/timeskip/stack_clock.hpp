#pragma once

#include "driver/process.hpp"
#include "driver/timeskip/crowding.hpp"
#include "driver/timeskip/shared_files.hpp"
#include "driver/timeskip/sockets.hpp"
#include "driver/timeskip/threads.hpp"

namespace faultdrill {

/// Shares a loop's clock with a launched stack, and lets it jump only when that provably changes nothing.
/// docs/time-skipping.md gives the rules.
class StackClock final : public ClockSharers {
 public:
  struct Options {
    /// Where the rig listens.
    std::vector<uint16_t> ports;
    std::function<std::vector<Process*>()> processes;
    /// Called once, when the stack proves unsafe. No jump follows. It may throw.
    std::function<void(const std::string&)> on_unsafe;
  };

  /// Throws Error if this machine cannot share a clock.
  StackClock(Loop& loop, Options options);

  /// Makes a process with this environment share the clock.
  void add_to(Pairs& environment) const;
  /// The clock does not jump while the result lives.
  [[nodiscard]] std::shared_ptr<void> hold(Hold cause);
  /// Takes in what the library has reported since the last look.
  void check_reports();
  /// Once the stack has stopped. What it did on its way out, as nginx sets a timer, met no jump.
  void forget_reports();
  /// The real time that each cause has taken so far.
  const std::map<Hold, Duration>& held();

  Duration look(Duration wanted) override;
  bool move_to(Duration offset) override;

 private:
  timeskip::Sight survey();
  /// The offset at which the first of the stack's timed waits ends.
  [[nodiscard]] Duration first_deadline() const;
  void give_up(const std::string& why);
  void blame(Hold cause);

  Loop& loop_;
  Options options_;
  timeskip::SharedFiles files_;
  timeskip::Page& page_ = files_.page();
  timeskip::Threads threads_;
  timeskip::Sockets sockets_;
  timeskip::Crowding crowding_;
  /// The page's clock when the last look began.
  uint64_t seen_ = 0;
  /// The stack's threads when they were last seen asleep. A thread that was killed leaves its entry on the page.
  std::set<pid_t> sleepers_;
  /// In real time.
  Duration next_survey_{};
  int holds_ = 0;
  bool gave_up_ = false;
  Hold cause_ = Hold::starting;
  Duration cause_since_{};
  std::map<Hold, Duration> held_;
};

}  // namespace faultdrill
