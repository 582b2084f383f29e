#pragma once

#include "common/history/promises.hpp"

namespace faultdrill {

/// Keeps calls under a promised rate, so that the stack's limiter is not mistaken for its breaker.
class Pacer {
 public:
  /// It starts full at `now`.
  Pacer(const Promises& promises, Time now);

  /// When the next call may go.
  [[nodiscard]] Time next() const { return paid_until_ - credit_; }
  void spend(size_t requests, Time now);

 private:
  Duration cost_{};
  Duration credit_{};
  Time paid_until_;
};

}  // namespace faultdrill
