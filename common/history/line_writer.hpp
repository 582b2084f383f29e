#pragma once

#include <charconv>
#include <vector>

#include "common/base/json.hpp"
#include "common/history/events.hpp"

namespace faultdrill {

/// Writes events as lines of JSON, without their empty and zero fields. It is all inline, because the backend spends
/// more time here than anywhere else outside the kernel.
class LineWriter {
 public:
  template <typename Kind>
  void write(Kind& event) {
    put(R"({"event":")", Kind::kName, R"(","t":)");
    put_number(event.t.count());
    event.fields(*this);
    put("}\n");
  }

  [[nodiscard]] std::string_view text() const { return {buffer_.data(), size_}; }
  void clear() { size_ = 0; }

  [[gnu::always_inline]] void operator()(std::string_view name, std::string_view text) {
    if (text.empty()) return;
    put(",\"", name, "\":\"");
    put_escaped(text);
  }
  [[gnu::always_inline]] void operator()(std::string_view name, bool flag) {
    if (flag) put(",\"", name, "\":true");
  }
  [[gnu::always_inline]] void operator()(std::string_view name, std::integral auto value) {
    if (value == 0) return;
    put(",\"", name, "\":");
    put_number(static_cast<int64_t>(value));
  }
  [[gnu::always_inline]] void operator()(std::string_view name, Duration duration) { (*this)(name, duration.count()); }
  [[gnu::always_inline]] void operator()(std::string_view name, NamedEnum auto value) {
    put(",\"", name, "\":\"", name_of(value), "\"");
  }

 private:
  char* room_for(size_t bytes) {
    if (size_ + bytes > buffer_.size()) buffer_.resize(2 * (size_ + bytes));
    return buffer_.data() + size_;
  }

  [[gnu::always_inline]] void put(const auto&... parts) {
    char* next = room_for((std::string_view(parts).size() + ...));
    ((next = std::ranges::copy(std::string_view(parts), next).out), ...);
    size_ = next - buffer_.data();
  }

  void put_number(int64_t value) {
    constexpr size_t kMostDigits = 20;
    char* start = room_for(kMostDigits);
    size_ += std::to_chars(start, start + kMostDigits, value).ptr - start;
  }

  /// With the closing quote.
  void put_escaped(std::string_view text) {
    if (std::ranges::all_of(text, is_plain_in_json)) return put(text, "\"");
    escaped_.clear();
    append_json_escaped(escaped_, text);
    put(escaped_, "\"");
  }

  std::vector<char> buffer_;
  size_t size_ = 0;
  std::string escaped_;
};

}  // namespace faultdrill
