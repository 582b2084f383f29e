#include "driver/recordings/text_cursor.hpp"

#include <fmt/format.h>

#include <utility>

#include "common/base/error.hpp"
#include "common/base/files.hpp"

namespace faultdrill::recordings {

TextCursor::TextCursor(std::filesystem::path path) : path_(std::move(path)), file_(path_, std::ios::binary) {
  if (!file_) fail_on_file("read", path_);
  const std::string_view start = ahead();
  if (start.starts_with("\x1f\x8b") || start.starts_with("PK\x03\x04"))
    fail(position_.place, "this file is compressed", "unpack it first");
  if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff") || start.substr(0, 2).find('\0') < 2)
    fail(position_.place, "this file is in UTF-16 or UTF-32", "save it as UTF-8");
}

std::string_view TextCursor::ahead() {
  constexpr size_t kLeastAhead = 512;
  constexpr size_t kReadSize = 1 << 18;
  if (buffer_.size() - used_ < kLeastAhead && !file_.eof()) {
    const size_t kept = buffer_.erase(0, std::exchange(used_, 0)).size();
    buffer_.resize(kept + kReadSize);
    buffer_.resize(kept + file_.read(&buffer_[kept], kReadSize).gcount());
    if (file_.bad()) fail_on_file("read", path_);
  }
  return std::string_view(buffer_).substr(used_);
}

void TextCursor::advance(std::string_view text) {
  used_ += text.size();
  position_.offset += text.size();
  position_.place.column += text.size();
  if (text.ends_with('\n')) position_.place = {position_.place.line + 1, 1};
}

bool TextCursor::go_back_to(const Position& earlier) {
  if (const uint64_t distance = position_.offset - earlier.offset; distance <= used_) {
    used_ -= distance;
  } else {
    file_.clear();
    if (!file_.seekg(static_cast<std::streamoff>(earlier.offset))) return false;
    buffer_.clear();
    used_ = 0;
  }
  position_ = earlier;
  return true;
}

void TextCursor::fail(Place place, std::string_view cause, std::string_view hint) const {
  throw Error(
      fmt::format("{}:{}:{}: {}\n  hint: {}", printable(path_.string()), place.line, place.column, cause, hint));
}

}  // namespace faultdrill::recordings
