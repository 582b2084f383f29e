#pragma once

#include <deque>

#include "common/base/time.hpp"

namespace faultdrill {

struct Rate {
  double count = 1;
  Duration period = 1s;

  [[nodiscard]] double per_second() const { return count / to_seconds(period); }
  [[nodiscard]] Duration interval() const { return scaled(period, 1 / count); }
};

/// A token bucket or a sliding window.
class RateLimiter {
 public:
  enum class Kind { bucket, window };
  struct Options {
    Rate rate;
    double burst = 1;
    Kind kind = Kind::bucket;
  };

  explicit RateLimiter(const Options& options) : options_(options), tokens_(options.burst) {}

  /// Zero if the request is admitted, and otherwise the time until one would be.
  Duration take(Time now);
  /// The two halves of take(), for a request that is counted later than it is admitted.
  Duration wait(Time now);
  void charge(Time now);
  /// How many more it would admit now; below 0 if late counting has overdrawn it.
  double room(Time now);

 private:
  Options options_;
  double tokens_;
  Time refilled_{};
  std::deque<Time> admitted_;
};

}  // namespace faultdrill
