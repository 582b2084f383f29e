#pragma once

#include <filesystem>

#include "common/history/run_info.hpp"

namespace faultdrill {

/// Nothing unless it is a `.jsonl` file that begins as a history does.
std::optional<RunInfo> info_if_history(const std::filesystem::path& file);

/// The histories in these files and folders. Throws Error unless they are of one run, with no job twice. The run must
/// also be whole if a folder is given, or several files of a run that has shards.
std::vector<std::filesystem::path> histories_of_one_run(const std::vector<std::string>& paths);

}  // namespace faultdrill
