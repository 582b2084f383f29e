#pragma once

#include "driver/recordings/collector.hpp"

// Logs wrap what they record in envelopes of their own, with no standard. These are the names that they commonly use.
namespace faultdrill::recordings {

/// The first ISO 8601 time in the text.
std::optional<Time> find_time(std::string_view text);
/// Notes any time and conversation that the object names.
void read_envelope(const Json& object, Scope& scope);

}  // namespace faultdrill::recordings
