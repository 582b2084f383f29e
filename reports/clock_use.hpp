#pragma once

#include "reports/report.hpp"

namespace faultdrill {

/// The sum over every run, with the first reason for real time.
ClockUse clock_use_of(const Report& report);
Duration simulated_time_of(const Report& report);
/// Simulated and elapsed time, and what held the clock back. Empty if nothing ran.
std::string describe_clock_use(const Report& report);

}  // namespace faultdrill
