#include "common/net/sse.hpp"

#include <utility>

#include "common/base/text.hpp"

namespace faultdrill {

std::optional<std::string> SseReader::next(std::string_view body) {
  for (; scanned_ < body.size(); ++scanned_) {
    if (body[scanned_] != '\r' && body[scanned_] != '\n') continue;
    const bool is_second_of_pair = body[scanned_] == '\n' && scanned_ > 0 && body[scanned_ - 1] == '\r';
    const std::string_view line = body.substr(line_start_, scanned_ - line_start_);
    line_start_ = scanned_ + 1;
    if (!line.empty()) {
      read_field(line);
    } else if (!is_second_of_pair && !data_.empty()) {
      ++scanned_;
      data_.pop_back();
      return std::exchange(data_, {});
    }
  }
  return std::nullopt;
}

void SseReader::restart() {
  line_start_ = scanned_ = 0;
  data_.clear();
}

void SseReader::read_field(std::string_view line) {
  if (line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);
  const std::string_view name = line.substr(0, line.find(':'));
  std::string_view value = line.substr(std::min(name.size() + 1, line.size()));
  if (value.starts_with(' ')) value.remove_prefix(1);
  if (name == "data") data_.append(value) += '\n';
  if (name == "id") last_id_ = value;
  if (const auto wait = parse_number<uint32_t>(value); wait && name == "retry")
    retry_ = std::chrono::milliseconds(*wait);
}

}  // namespace faultdrill
