#pragma once

#include <algorithm>

#include "driver/timeskip/preload/library.hpp"

namespace faultdrill::timeskip {

inline constexpr Nanos kFirstSlice = kMillisecond;

/// A timed wait, made in slices of real time so that it notices jumps without a signal, a thread or a descriptor.
/// Each slice tells faultdrill the offset that would make it the last, so a jump lands exactly on the deadline.
class Wait {
 public:
  /// The deadline is on the shared clock.
  Wait(clockid_t clock, Nanos deadline, Nanos first_slice = kFirstSlice)
      : clock_(clock), deadline_(deadline), slice_(first_slice) {
    const int32_t thread = gettid();
    auto& waiters = page().waiters;
    // With no place left the wait goes unpublished, which faultdrill sees.
    for (size_t tried = 0; tried < waiters.size() && !waiter_; ++tried) {
      Waiter& waiter = waiters[(thread + tried) % waiters.size()];
      if (int32_t none = 0; waiter.thread.compare_exchange_strong(none, thread)) waiter_ = &waiter;
    }
  }
  ~Wait() {
    page().clock += Page::kStir;
    if (waiter_) waiter_->thread = 0;
  }
  Wait(const Wait&) = delete;
  Wait& operator=(const Wait&) = delete;

  /// Publishes the next slice and gives its length.
  Nanos begin_slice() {
    constexpr Nanos kLongestSlice = 16 * kMillisecond;
    const Nanos ahead = Page::offset_in(page().clock += Page::kStir) * kMicrosecond;
    const Nanos now = real_time(clock_);
    const Nanos left = std::max<Nanos>(deadline_ - ahead - now, 0);
    is_last_ = left <= slice_ || page().is_off;
    const Nanos length = is_last_ ? left : slice_;
    // A wait that has lasted tends to go on, and should cost little.
    slice_ = std::min(slice_ + kMillisecond, kLongestSlice);
    end_ = now + length;
    if (waiter_) waiter_->most_offset = (deadline_ - end_) / kMicrosecond;
    return length;
  }
  /// Publishes the next slice and gives its end on the real clock.
  timespec begin_slice_until() {
    begin_slice();
    return to_timespec(end_);
  }

  [[nodiscard]] Nanos left() const { return std::max<Nanos>(deadline_ - shared_time(clock_), 0); }
  /// Whether a slice that timed out has ended the wait.
  [[nodiscard]] bool is_over() const { return is_last_ || left() == 0; }
  [[nodiscard]] Nanos next_slice() const { return slice_; }

 private:
  clockid_t clock_;
  Nanos deadline_;
  Nanos slice_;
  Nanos end_ = 0;
  bool is_last_ = false;
  Waiter* waiter_ = nullptr;
};

inline Nanos deadline_after(Nanos duration) { return shared_time(CLOCK_MONOTONIC) + duration; }

}  // namespace faultdrill::timeskip
