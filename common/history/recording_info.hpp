#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/base/names.hpp"
#include "common/config/node.hpp"

namespace faultdrill {

/// Why something in a recording is not replayed.
enum class Omission : uint8_t { unknown_tool, arguments_not_recorded, malformed, too_large, past_the_limit };
constexpr auto names_of(Omission /*tag*/) {
  return name_list("unknown tool", "arguments not recorded", "malformed", "too large", "past the limit");
}

/// In a recording. Both count from 1, and the column counts bytes.
struct Place {
  uint64_t line = 0;
  uint64_t column = 0;

  bool operator==(const Place&) const = default;
};

struct LeftOut {
  Omission reason{};
  /// As the recording names it. Empty for text that could not be read.
  std::string tool;
  size_t count = 0;
  Place first;
};

/// What `replay` made of a recording.
struct RecordingInfo {
  std::string file;
  double speed = 1;
  std::vector<std::string> formats;
  size_t conversations = 0;
  /// The calls that can be replayed, by tool.
  std::map<std::string, size_t> calls;
  /// Mentions of a call that was already counted.
  size_t repeats = 0;
  std::vector<LeftOut> left_out;
};

Json recording_json(const RecordingInfo& info);
/// Throws a located Error.
RecordingInfo read_recording_info(const Node& node);
/// As in `2 calls to search (unknown tool), first at traffic.json:14:7`.
std::string describe(const LeftOut& left_out, std::string_view file);

}  // namespace faultdrill
