#pragma once

#include <filesystem>
#include <fstream>
#include <string>

#include "common/history/recording_info.hpp"

namespace faultdrill::recordings {

/// Goes through a file of any size, and knows its line and column.
class TextCursor {
 public:
  struct Position {
    uint64_t offset = 0;
    Place place{1, 1};
  };

  /// Throws Error if the file cannot be read, or is compressed or in UTF-16.
  explicit TextCursor(std::filesystem::path path);

  /// The next stretch: at least a few hundred bytes, unless the file ends. Throws Error.
  std::string_view ahead();
  /// Over text from ahead(), in which only the last byte may be a newline.
  void advance(std::string_view text);
  [[nodiscard]] const Position& position() const { return position_; }
  /// False if the text is gone, as from a pipe.
  bool go_back_to(const Position& earlier);

  /// Throws an Error that names the file and the place.
  [[noreturn]] void fail(Place place, std::string_view cause, std::string_view hint) const;

 private:
  std::filesystem::path path_;
  std::ifstream file_;
  std::string buffer_;
  size_t used_ = 0;
  Position position_;
};

}  // namespace faultdrill::recordings
