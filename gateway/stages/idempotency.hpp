#pragma once

#include "gateway/job.hpp"

namespace faultdrill::gateway {

/// Gives each write one key for all its attempts, unless the caller sent one.
Next with_idempotency_key(Next next);

}  // namespace faultdrill::gateway
