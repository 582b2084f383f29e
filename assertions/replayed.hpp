#pragma once

#include "common/history/index.hpp"

// Recorded calls differ from made-up ones: they recur, and some were wrong when they were made.
namespace faultdrill {

/// Whether a recorded call says nothing about faults: the stack answered it from memory, or refused its arguments.
bool is_beside_the_point(const Intent& intent);

/// The numbers in the recording of the calls that were made as traffic, by tool.
std::map<std::string, std::vector<Id>> replayed_calls(const History& history);
/// A line on the recorded calls that made no attempt in a phase with no fault, or nothing.
std::string describe_unarrived(const Index& index);

}  // namespace faultdrill
