#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace faultdrill {

inline char lower(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + 32) : letter; }
inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
std::string lower(std::string_view text);
std::string upper(std::string_view text);
inline bool equal_ignoring_case(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, [](char one, char other) { return lower(one) == lower(other); });
}
std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
/// Adds a text to the list, unless it is there or is empty.
void add_once(std::vector<std::string>& texts, std::string_view text);
void replace_all(std::string& text, std::string_view from, std::string_view to);
inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// The whole text as a decimal number, or nothing.
template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

/// `1 commit`, `2 commits`, `2 retries`.
std::string counted(size_t count, std::string_view noun);
/// At most `limit` bytes and an ellipsis, cut between characters.
std::string shortened(std::string_view text, size_t limit);
/// The offset of the first byte that is not UTF-8, or npos.
size_t find_invalid_utf8(std::string_view text);
/// One line that is safe on a terminal: control characters and invalid UTF-8 become escapes.
std::string printable(std::string_view text);
/// One word for a POSIX shell.
std::string shell_quoted(std::string_view text);

/// The candidate with the fewest edits from `word`, whatever their number.
std::string nearest(std::string_view word, const std::vector<std::string>& candidates);
/// `did you mean "x"?` where a candidate is a likely spelling of `word`, and otherwise the list of them.
std::string suggestion(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace faultdrill
