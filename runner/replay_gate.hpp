#pragma once

#include "runner/rig.hpp"

namespace faultdrill {

/// The safety gate's part for one tool in a replay. It makes the tool's first recorded calls, each alone, and notes
/// those that work. Gives whether one was recognised at the backend. Throws Error if none works, or, where it
/// `needs_proof`, if a write may have gone elsewhere.
Task<bool> prove_recorded_calls(Rig& rig, Replay& replay, const ToolOptions& tool, Duration patience, bool needs_proof);

}  // namespace faultdrill
