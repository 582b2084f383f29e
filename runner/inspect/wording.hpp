#pragma once

#include "common/base/rate.hpp"
#include "common/config/node.hpp"
#include "runner/inspect/estimate.hpp"

namespace faultdrill::inspect {

enum class Unit : uint8_t { count, time, factor, share };

/// The value alone if the range is within 5% of it, and otherwise the range, "at least" or "not seen within".
std::string in_words(const Estimate& estimate, Unit unit);
std::string in_words(const Rate& rate);

/// Promises as one line of YAML. Their words need no quotes.
std::string flow_text(const Node& promises);

}  // namespace faultdrill::inspect
