#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/base/time.hpp"

namespace faultdrill {

/// Reads server-sent events from a body as it grows.
class SseReader {
 public:
  /// The data of the next whole event. `body` is all that has arrived so far.
  std::optional<std::string> next(std::string_view body);
  /// Starts on another body, and keeps the last id and the retry time.
  void restart();

  [[nodiscard]] const std::string& last_id() const { return last_id_; }
  [[nodiscard]] Duration retry() const { return retry_; }

 private:
  void read_field(std::string_view line);

  size_t line_start_ = 0;
  size_t scanned_ = 0;
  std::string data_;
  std::string last_id_;
  Duration retry_ = 1s;
};

}  // namespace faultdrill
