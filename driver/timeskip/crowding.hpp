#pragma once

#include "common/base/time.hpp"

namespace faultdrill::timeskip {

/// A stack whose short waits are skipped never really sleeps, and so needs a processor of its own. Without one it runs
/// hundreds of milliseconds later than in real time. This is one stack's view of whether a processor is free.
/// Times are real.
class Crowding {
 public:
  Crowding() = default;
  ~Crowding() { set_busy(false); }
  Crowding(const Crowding&) = delete;
  Crowding& operator=(const Crowding&) = delete;

  /// The stack takes a processor until then, because it is starting or has just jumped.
  void busy_until(Duration end);
  /// Whether the other stacks of this run, and the other programs of this machine, leave a processor free.
  bool has_room(Duration now);

 private:
  void set_busy(bool is_busy);

  bool is_busy_ = false;
  Duration busy_until_{};
  double mean_runnable_ = 0;
  Duration crowded_until_{};
};

}  // namespace faultdrill::timeskip
