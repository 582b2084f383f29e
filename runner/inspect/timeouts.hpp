#pragma once

#include "runner/inspect/retry_after.hpp"

namespace faultdrill::inspect {

/// Measures the limits on the headers, the body and the whole call, and adds `timeout` to the survey.
Task<> study_timeouts(Isolation& isolation, Survey& survey, std::optional<HonouredWait> honoured, Timeouts& timeouts);

}  // namespace faultdrill::inspect
