#pragma once

#include "assertions/trial.hpp"
#include "assertions/verdict.hpp"

namespace faultdrill {

/// Whether calls return to lasting success once the last fault is removed. Without a promised open_for there is no
/// time by which they must, so only a recovery can be shown.
CheckResult judge_recovery(const Trial& trial);

}  // namespace faultdrill
