#pragma once

#include <span>

#include "runner/inspect/findings.hpp"

namespace faultdrill::inspect {

/// An empty map unless all of these tools have a breaker, and the same kind.
Node breaker_promise(std::span<const ToolFindings> tools);

}  // namespace faultdrill::inspect
