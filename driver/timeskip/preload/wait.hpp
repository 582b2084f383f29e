#pragma once

#include <algorithm>

#include "driver/timeskip/preload/library.hpp"

namespace faultdrill::timeskip {

/// By its place in a page of memory, which is the same in every process that shares it. Never 0.
inline uint32_t counter_of(const pthread_cond_t* condition) {
  return 1 + reinterpret_cast<uintptr_t>(condition) / alignof(pthread_cond_t) % Page::kSignalCounters;
}

/// A timed wait, made in slices of real time so that it notices jumps without a signal, a thread or a descriptor.
/// Each slice tells faultdrill the offset that would make it the last, so a jump lands exactly on the deadline.
class Wait {
 public:
  /// The deadline is on the shared clock.
  Wait(clockid_t clock, Nanos deadline) : clock_(clock), deadline_(deadline) {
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
    if (!waiter_) return;
    waiter_->counter = waiter_->signals_seen = 0;
    waiter_->thread = 0;
  }
  Wait(const Wait&) = delete;
  Wait& operator=(const Wait&) = delete;

  void watch(const pthread_cond_t* condition) {
    counter_ = counter_of(condition);
    signals_seen_ = page().signals[counter_];
    if (!waiter_) return;
    waiter_->counter = counter_;
    waiter_->signals_seen = signals_seen_;
  }
  [[nodiscard]] bool was_signalled() const { return page().signals[counter_] != signals_seen_; }

  /// Publishes the next slice and gives its length.
  Nanos begin_slice() {
    const Nanos slice = next_slice();
    const Nanos ahead = Page::offset_in(page().clock += Page::kStir) * kMicrosecond;
    const Nanos now = real_time(clock_);
    const Nanos left = deadline_ - ahead - now;
    is_last_ = left <= slice || page().is_off;
    const Nanos length = is_last_ ? left : slice;
    end_ = now + length;
    if (waiter_) waiter_->most_offset = (deadline_ - end_) / kMicrosecond;
    return std::max<Nanos>(length, 0);
  }
  /// Publishes the next slice and gives its end on the real clock.
  timespec begin_slice_until() {
    begin_slice();
    return to_timespec(end_);
  }

  [[nodiscard]] Nanos left() const { return std::max<Nanos>(deadline_ - shared_time(clock_), 0); }
  /// Whether a slice that timed out has ended the wait.
  [[nodiscard]] bool is_over() const { return is_last_ || left() == 0; }

 private:
  /// Whole milliseconds, for epoll. Slices end on a grid, so that threads wake together and leave room for a look.
  Nanos next_slice() {
    constexpr Nanos kWidestGrid = 16 * kMillisecond;
    // A wait that has lasted tends to go on, and should cost little.
    const Nanos wanted = std::max(++slices_ * kMillisecond, 2 * page().look_time * kMicrosecond);
    Nanos grid = kMillisecond;
    while (grid < wanted && grid < kWidestGrid) grid *= 2;
    return grid - real_time(CLOCK_MONOTONIC) % grid / kMillisecond * kMillisecond;
  }

  clockid_t clock_;
  Nanos deadline_;
  int64_t slices_ = 0;
  uint32_t counter_ = 0;
  uint32_t signals_seen_ = 0;
  Nanos end_ = 0;
  bool is_last_ = false;
  Waiter* waiter_ = nullptr;
};

inline Nanos deadline_after(Nanos duration) { return shared_time(CLOCK_MONOTONIC) + duration; }

}  // namespace faultdrill::timeskip
