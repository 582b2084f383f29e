#pragma once

#include "reports/report.hpp"

namespace faultdrill {

/// A runbook's validation record, in GitHub's Markdown, that is also fit for a CI job summary.
std::string markdown_report(const Report& report);

}  // namespace faultdrill
