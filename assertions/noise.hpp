#pragma once

#include "assertions/verdict.hpp"

namespace faultdrill {

/// The reason for doubting a measurement that the machine's own delays could explain.
std::string within_noise(std::string measurement);
/// Whether that is why the check is inconclusive, so that a quieter run may settle it.
bool is_within_noise(const CheckResult& result);

}  // namespace faultdrill
