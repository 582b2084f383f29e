#pragma once

#include <cstddef>

namespace faultdrill {

/// The processors that this process may run on.
int processor_count();
size_t memory_bytes();
/// How many files and sockets this process may have open.
size_t descriptor_limit();

}  // namespace faultdrill
