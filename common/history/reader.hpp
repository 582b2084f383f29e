#pragma once

#include <filesystem>

#include "common/history/history.hpp"

namespace faultdrill {

/// Opens a saved history. A last line that was cut is left out, and the history then has no end. Any other damage
/// throws an Error that names the line. A file that still grows is read as far as `bytes`, which is the end of a line.
History read_history(const std::filesystem::path& path, size_t bytes = SIZE_MAX);

/// The first line alone. Throws Error.
RunInfo read_history_info(const std::filesystem::path& path);

}  // namespace faultdrill
