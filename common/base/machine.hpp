#pragma once

#include <cstddef>

namespace faultdrill {

/// The processors that this process may run on.
int processor_count();
size_t memory_bytes();

}  // namespace faultdrill
