#pragma once

#include "driver/driver.hpp"

namespace faultdrill {

/// The one rule of the scripted agent and the scripted model: why it does not call again, or nothing if it does.
std::optional<TurnEnd> reason_to_stop(const Driver::Result& result, int steps_left, Duration time_left);

}  // namespace faultdrill
