#pragma once

#include "reports/report.hpp"
#include "reports/terminal_text.hpp"

namespace faultdrill {

/// Breaker states, runbook signals and load, each as a block that ends with a blank line.
std::string terminal_figures(const Report& report, const Style& style);

}  // namespace faultdrill
