#pragma once

#include "runner/inspect/findings.hpp"
#include "runner/interrupt.hpp"
#include "runner/plan.hpp"

namespace faultdrill::inspect {

/// Passes the safety gate, and measures each tool. Of the stack's promises it uses only the rate, to keep under it.
/// `on_progress` is called from any thread, one call at a time. Throws Error if nothing can run.
Inspection inspect_stack(StackFile stack, const RunOptions& options, Interrupt& interrupt,
                         const std::function<void(const std::string&)>& on_progress);

}  // namespace faultdrill::inspect
