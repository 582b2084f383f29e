#pragma once

#include "reports/report.hpp"

namespace faultdrill {

/// A suite for each scenario, and a case for each check on each tool. An inconclusive check is an error, unless
/// `tolerates_doubt`, so that the file has a failure or an error exactly when the exit status is not 0.
std::string junit_report(const Report& report, bool tolerates_doubt);

}  // namespace faultdrill
