#pragma once

#include "reports/report.hpp"

namespace faultdrill {

/// One file with no script and nothing to fetch. Timelines are drawn for the judgements that kept their charts.
std::string html_report(const Report& report);

}  // namespace faultdrill
