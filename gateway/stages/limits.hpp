#pragma once

#include "gateway/job.hpp"

namespace faultdrill::gateway {

/// Both reject at once, and neither queues.
Next with_rate_limit(Next next, const Context& context, const RateLimiter::Options& options);
Next with_concurrency_limit(Next next, int most);

}  // namespace faultdrill::gateway
