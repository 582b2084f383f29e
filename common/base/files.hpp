#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace faultdrill {

/// Throws Error if the file cannot be read or is longer than `limit` bytes.
std::string read_file(const std::filesystem::path& path, size_t limit);
/// False only if it is known to be missing. Reading it then names any other trouble, such as a name that is too long.
bool may_exist(const std::filesystem::path& path);
/// Makes missing folders. Throws Error.
void write_file(const std::filesystem::path& path, std::string_view text);
/// Throws an Error that names the action, the path and errno's cause.
[[noreturn]] void fail_on_file(std::string_view action, const std::filesystem::path& path);

/// A fresh private folder, removed with all that is in it.
class TempDir {
 public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace faultdrill
