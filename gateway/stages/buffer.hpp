#pragma once

#include "gateway/job.hpp"

namespace faultdrill::gateway {

/// Lets nothing further out see a response before it is whole.
Next with_buffer(Next next);

}  // namespace faultdrill::gateway
