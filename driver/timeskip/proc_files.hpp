#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/base/descriptor.hpp"

namespace faultdrill::timeskip {

Descriptor open_to_read(const std::string& path);
/// From its start, so that a file in /proc can be kept open and read afresh. Empty if it cannot be read.
std::string read_whole(const Descriptor& file);
/// The entries of a folder whose names are numbers, or nothing if it cannot be read.
std::optional<std::vector<int>> numbered_entries(const std::string& folder);
/// Whether Go's linker made the program. Go reads the clock without libc.
bool is_go_program(const std::string& path);

}  // namespace faultdrill::timeskip
