#pragma once

#include "assertions/verdict.hpp"
#include "common/history/history.hpp"

namespace faultdrill {

/// What a real upstream did that leaves this result of a check in doubt, or nothing. An upstream that fails by itself
/// is a fault that no scenario planned, so neither a pass nor a failure can be put down to the stack.
std::string upstream_doubt(const History& history, std::string_view check, std::string_view tool, Verdict verdict);

}  // namespace faultdrill
