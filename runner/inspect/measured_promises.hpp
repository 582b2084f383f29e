#pragma once

#include <span>

#include "runner/inspect/findings.hpp"

namespace faultdrill::inspect {

/// The promises that all of these tools were seen to keep, as a stack file writes them. What is unsure is left out.
Node measured_promises(std::span<const ToolFindings> tools);

}  // namespace faultdrill::inspect
