#pragma once

#include "reports/report.hpp"

namespace faultdrill {

/// docs/reports.md describes it.
std::string json_report(const Report& report);

}  // namespace faultdrill
