#pragma once

#include "runner/rig.hpp"

namespace faultdrill {

/// A stack may be pointed at a real service by mistake. So a read must be seen arriving with its token before any
/// write, and each tool's first call goes alone and must arrive. Throws an Error that says what was seen.
void pass_safety_gate(RunShared& shared, const std::vector<Job>& jobs);

/// Makes healthy calls until one works, for as long as calls are turned away and `patience` lasts. Throws StackDown.
Task<Driver::Result> require_healthy(Rig& rig, const ToolOptions& tool, Duration patience);

/// Throws StackDown, with what the last call got and the likely cause.
[[noreturn]] void fail_unhealthy(Rig& rig, const ToolOptions& tool, const Driver::Result& result);

}  // namespace faultdrill
