#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>

namespace faultdrill {

/// Texts kept on disk and not in memory. The file has no name, so no one else can open it and it cannot be left behind.
class Spool {
 public:
  struct Extent {
    uint64_t offset = 0;
    uint32_t size = 0;
  };

  /// Each throws Error, as on a full disk.
  Spool();
  Extent add(std::string_view text);
  /// From any thread.
  [[nodiscard]] std::string read(Extent extent) const;

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  uint64_t size_ = 0;
};

}  // namespace faultdrill
