#pragma once

#include "reports/report.hpp"
#include "reports/terminal_text.hpp"

namespace faultdrill {

/// Figures, then each failing check once with its proof, then a line for each check, and last the verdict.
std::string terminal_report(const Report& report, const Style& style);

/// The failing checks alone. `with_rerun` adds the command that runs each again.
std::string terminal_failures(const Report& report, const Style& style, bool with_rerun);

}  // namespace faultdrill
