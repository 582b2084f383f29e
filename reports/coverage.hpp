#pragma once

#include <nlohmann/json_fwd.hpp>

#include "reports/terminal_text.hpp"

// What `explore` covered and found, in each format.
namespace faultdrill {

/// Labelled lines: what may be claimed, what may not, and what was seen but not confirmed.
Pairs coverage_statement(const Exploration& exploration);
Rows coverage_rows(const Exploration& exploration);

/// The scenarios that were found, and then the coverage. Empty for a report of another command.
std::string terminal_coverage(const Report& report, const Style& style);
nlohmann::ordered_json coverage_json(const Exploration& exploration);

}  // namespace faultdrill
