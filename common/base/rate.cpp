#include "common/base/rate.hpp"

#include <algorithm>

namespace faultdrill {

double RateLimiter::room(Time now) {
  const Rate& rate = options_.rate;
  if (options_.kind == Kind::window) {
    while (!admitted_.empty() && admitted_.front() + rate.period <= now) admitted_.pop_front();
    return rate.count - static_cast<double>(admitted_.size());
  }
  tokens_ = std::min(options_.burst, tokens_ + to_seconds(now - refilled_) * rate.per_second());
  refilled_ = now;
  return tokens_;
}

Duration RateLimiter::wait(Time now) {
  const double left = room(now);
  if (options_.kind == Kind::bucket) return left < 1 ? scaled(options_.rate.interval(), 1 - left) + 1us : 0us;
  return left > 0 ? 0us : admitted_[static_cast<size_t>(-left)] + options_.rate.period - now;
}

void RateLimiter::charge(Time now) {
  if (options_.kind == Kind::window) return admitted_.push_back(now);
  tokens_ = room(now) - 1;
}

Duration RateLimiter::take(Time now) {
  const Duration until_room = wait(now);
  if (until_room == 0s) charge(now);
  return until_room;
}

}  // namespace faultdrill
