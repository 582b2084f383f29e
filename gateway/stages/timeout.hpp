#pragma once

#include "gateway/job.hpp"

namespace faultdrill::gateway {

/// Bounds all that is inside it, bodies too. It is both the call's deadline and the attempt's timeout.
Next with_timeout(Next next, const Context& context, Duration limit);

}  // namespace faultdrill::gateway
