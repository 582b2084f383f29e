#pragma once

#include <filesystem>

#include "driver/recordings/piece_builder.hpp"

namespace faultdrill::recordings {

/// Reads the JSON documents in a file, however they are laid out, and whatever a log has put before them.
/// A line that is broken or holds no JSON goes to `on_bad_line`. Throws Error on a broken document of many lines.
void stream_json(const std::filesystem::path& path, std::function<void(const Piece&)> on_piece,
                 std::function<void(Place)> on_bad_line);

}  // namespace faultdrill::recordings
