#pragma once

#include <optional>

#include "common/config/node.hpp"
#include "runner/inspect/estimate.hpp"

// Values in the forms that a stack file's promises take.
namespace faultdrill::inspect {

/// An empty map is left out.
void put(Node& map, std::string key, Node value);
Node new_map();
Node word(std::string_view text);
Node number(double value);
Node words(const std::vector<std::string>& texts);
Node time_of(double seconds);

// Whether a measurement is sure enough to promise.
inline bool is_close(const Estimate& estimate) { return estimate.high <= 1.5 * estimate.low; }
inline bool is_exact(const std::optional<Estimate>& count) { return count && count->low == count->high; }

}  // namespace faultdrill::inspect
