#pragma once

#include "driver/recordings/recording.hpp"
#include "driver/traffic.hpp"

namespace faultdrill {

struct PlaybackHooks {
  /// Makes the call, which was due at that time.
  std::function<Task<Driver::Result>(const Recording::Call&, Time)> pursue;
  /// When the next call may go, at the earliest.
  std::function<Time()> not_before;
};

/// Makes each call at its recorded time, but not before the last one of its conversation has ended, and not while
/// `at_once` are open. It stops at a call that gets no answer, and gives whether there was none.
Task<bool> play_back(Loop& loop, std::vector<const Recording::Call*> calls, size_t at_once, PlaybackHooks hooks);

}  // namespace faultdrill
