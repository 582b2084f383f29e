#include "driver/pacer.hpp"

namespace faultdrill {

Pacer::Pacer(const Promises& promises, Time now) : paid_until_(now) {
  if (!promises.rate) return;
  const Rate& rate = *promises.rate;
  // With no burst given, a long period is taken for a window: half the count at once and half the rate fit in any.
  const bool is_window = !promises.burst && rate.period > 1s;
  const double at_once = is_window ? rate.count / 2 : promises.burst.value_or(1);
  cost_ = scaled(rate.interval(), is_window ? 2 : 1.25);
  credit_ = scaled(cost_, std::max(0.0, at_once - promises.attempts));
}

void Pacer::spend(size_t requests, Time now) {
  if (requests > 0) paid_until_ = std::max(paid_until_, now) + cost_ * static_cast<int64_t>(requests);
}

}  // namespace faultdrill
