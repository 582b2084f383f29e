#pragma once

#include "runner/inspect/lab.hpp"

namespace faultdrill::inspect {

/// Finds what turns healthy calls away. It comes first, since a limiter's rejections look like a breaker's.
Task<> study_limits(Lab& lab, Limits& limits);

}  // namespace faultdrill::inspect
