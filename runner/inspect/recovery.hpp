#pragma once

#include "runner/inspect/outage.hpp"

namespace faultdrill::inspect {

/// Opens the breaker with that outage, and measures its scope, its open time, its probes and what closes it.
Task<> study_recovery(Lab& lab, Outage outage, Breaker& breaker);

}  // namespace faultdrill::inspect
