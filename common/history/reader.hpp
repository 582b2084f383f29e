#pragma once

#include <filesystem>

#include "common/history/history.hpp"

namespace faultdrill {

/// Opens a saved history. A last line that was cut is left out, and the history then has no end. Any other damage
/// throws an Error that names the line.
History read_history(const std::filesystem::path& path);

/// The first line alone. Throws Error.
RunInfo read_history_info(const std::filesystem::path& path);

}  // namespace faultdrill
