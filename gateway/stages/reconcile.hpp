#pragma once

#include "gateway/job.hpp"

namespace faultdrill::gateway {

/// After a write of unknown outcome, asks the tool's lookup route through `send`. Only "found" settles it, because a
/// write that is missing may yet land.
Next with_reconciliation(Next next, Next send);

}  // namespace faultdrill::gateway
