#pragma once

#include <string>

#include "assertions/chart.hpp"

namespace faultdrill {

/// The id of a moment's pin in the timeline that was drawn under that name.
std::string pin_id(std::string_view timeline, const Moment& moment);

/// Lanes for the agent, the attempts and the commits, with faults shaded and a pin on each of `pinned`.
std::string timeline_svg(const Chart& chart, std::string_view name, const Evidence& pinned);
/// Calls by outcome, and attempts, on an even time axis.
std::string load_svg(const Chart& chart);

}  // namespace faultdrill
