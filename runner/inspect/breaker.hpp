#pragma once

#include "runner/inspect/lab.hpp"

namespace faultdrill::inspect {

/// Looks for a circuit breaker, and measures it.
Task<> study_breaker(Lab& lab, Breaker& breaker);

}  // namespace faultdrill::inspect
