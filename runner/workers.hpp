#pragma once

#include "common/base/machine.hpp"
#include "runner/plan.hpp"

namespace faultdrill {

/// How many copies of the stack may run at once.
size_t worker_count(const StackFile& stack, const RunOptions& options);

/// Calls `work` with each number below `count`, in order, on up to `workers` threads. It must not throw.
void side_by_side(size_t count, size_t workers, const std::function<void(size_t)>& work);

}  // namespace faultdrill
