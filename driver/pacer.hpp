#pragma once

#include "common/history/promises.hpp"

namespace faultdrill {

/// Keeps calls under a promised rate, so that the stack's limiter is not mistaken for its breaker.
class Pacer {
 public:
  /// It starts full at `now`.
  Pacer(const Promises& promises, Time now);

  /// When the next call may go. With no promised rate, that is at any time.
  [[nodiscard]] Time next() const { return cost_ == 0s ? Time() : paid_until_ - credit_; }
  /// A call takes room for all its promised attempts, and gives back what it did not use.
  void reserve(Time now) { paid_until_ = std::max(paid_until_, now) + cost_ * reserved_; }
  void settle(size_t attempts) {
    paid_until_ += cost_ * (std::max<int64_t>(1, static_cast<int64_t>(attempts)) - reserved_);
  }

 private:
  int64_t reserved_;
  Duration cost_{};
  Duration credit_{};
  Time paid_until_;
};

}  // namespace faultdrill
