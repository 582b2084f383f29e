#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "common/base/files.hpp"

namespace faultdrill::control {

inline constexpr std::string_view kDefaultSession = "default";

/// Unless it is kept, the file goes with its last holder, so a reader on another thread can finish.
struct HistoryFile {
  std::filesystem::path path;
  /// Counts the files of one server from 1.
  size_t number = 0;
  bool kept = false;
};

/// What the histories that have ended came to.
struct Totals {
  size_t requests = 0;
  size_t commits = 0;
  std::vector<std::filesystem::path> saved;
};

/// Names the histories of one server, and decides which of them stay.
class HistoryFolder {
 public:
  /// With an empty path, the folder is temporary and no history stays.
  explicit HistoryFolder(std::filesystem::path path);

  std::shared_ptr<HistoryFile> next_file(std::string_view session);
  void add_ended(HistoryFile& file, size_t requests, size_t commits, bool worth_keeping);
  [[nodiscard]] const Totals& totals() const { return totals_; }

 private:
  std::optional<TempDir> temporary_;
  std::filesystem::path path_;
  size_t files_ = 0;
  Totals totals_;
};

}  // namespace faultdrill::control
