#pragma once

#include <map>

#include "common/base/url.hpp"
#include "reports/report.hpp"

// What reports say about a recording.
namespace faultdrill {

/// Null unless the report is of a replay.
const RecordingInfo* recording_of(const Report& report);
/// How many of the recording's calls were made, in one scenario or another, by tool.
std::map<std::string, size_t> replayed_counts(const Report& report);
/// Labelled lines: what was replayed, and what was left out. None unless the report is of a replay.
Pairs replay_lines(const Report& report);

}  // namespace faultdrill
