#pragma once

#include "runner/inspect/lab.hpp"

namespace faultdrill::inspect {

/// Measures all that happens inside one call: attempts, waits, timeouts and idempotency keys.
Task<> study_retries(Lab& lab, Retries& retries);

}  // namespace faultdrill::inspect
