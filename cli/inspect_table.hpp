#pragma once

#include "runner/inspect/findings.hpp"

namespace faultdrill {

/// The measurements, with one column for tools that behave alike.
std::string inspect_table(const std::vector<inspect::ToolFindings>& tools);

}  // namespace faultdrill
