#pragma once

#include "gateway/job.hpp"

namespace faultdrill::gateway {

/// So many may be open at one time, and so many more may wait for their turn.
struct CallLimit {
  int most = 1;
  int queue = 0;
};

/// Both reject at once what they have no room for.
Next with_rate_limit(Next next, const Context& context, const RateLimiter::Options& options);
Next with_concurrency_limit(Next next, const Context& context, CallLimit limit);

}  // namespace faultdrill::gateway
