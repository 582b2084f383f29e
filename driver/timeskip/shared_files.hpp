#pragma once

#include "common/base/descriptor.hpp"
#include "driver/timeskip/page.hpp"

namespace faultdrill::timeskip {

/// A page, and the library that reads it, as files in memory that children open through /proc. Nothing is left on
/// disk if faultdrill is killed, and a noexec /tmp does not matter.
class SharedFiles {
 public:
  /// Throws Error.
  SharedFiles();
  ~SharedFiles();

  [[nodiscard]] Page& page() const { return *page_; }
  /// As /proc/PID/maps shows it in a process that has the page.
  static constexpr const char* kPageName = "faultdrill-clock";

 private:
  Descriptor file_;
  Page* page_ = nullptr;
};

}  // namespace faultdrill::timeskip
