#pragma once

#include "runner/explore/case.hpp"

namespace faultdrill::explore {

/// Gives the simplest of the cases that still fails, or nothing.
using FindFailing = std::function<std::optional<Case>(const std::vector<Case>&)>;

/// Drops calls and steps, and then puts simpler faults in place of the rest, for as long as the case still fails.
Case shrink(Case failing, const FindFailing& find_failing);

}  // namespace faultdrill::explore
