#include "common/base/rate.hpp"

#include <algorithm>

namespace faultdrill {

Duration RateLimiter::take(Time now) {
  const Rate& rate = options_.rate;
  if (options_.kind == Kind::window) {
    while (!admitted_.empty() && admitted_.front() + rate.period <= now) admitted_.pop_front();
    if (static_cast<double>(admitted_.size()) >= rate.count) return admitted_.front() + rate.period - now;
    admitted_.push_back(now);
    return 0s;
  }
  tokens_ = std::min(options_.burst, tokens_ + to_seconds(now - refilled_) * rate.per_second());
  refilled_ = now;
  if (tokens_ < 1) return scaled(rate.interval(), 1 - tokens_) + 1us;
  tokens_ -= 1;
  return 0s;
}

}  // namespace faultdrill
