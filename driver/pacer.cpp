#include "driver/pacer.hpp"

namespace faultdrill {

Pacer::Pacer(const Promises& promises, Time now) : reserved_(promises.attempts), paid_until_(now) {
  if (!promises.rate) return;
  const Rate& rate = *promises.rate;
  // Half the count at once and half the rate fit in any window.
  const bool is_window = !promises.burst && promises.burst_assured() > 1;
  const double at_once = promises.burst_assured() / (is_window ? 2 : 1);
  cost_ = scaled(rate.interval(), is_window ? 2 : 1.25);
  credit_ = scaled(cost_, std::max(0.0, at_once - promises.attempts));
}

}  // namespace faultdrill
