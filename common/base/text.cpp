#include "common/base/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <numeric>

namespace faultdrill {
namespace {

using Utf8 = boost::locale::utf::utf_traits<char>;

bool is_decoded(boost::locale::utf::code_point point) {
  return point != boost::locale::utf::illegal && point != boost::locale::utf::incomplete;
}

// Direction overrides count too: they reorder the rest of the line.
bool is_control(boost::locale::utf::code_point point) {
  return point < 0x20 || (point >= 0x7f && point < 0xa0) || (point >= 0x2028 && point <= 0x202e) ||
         (point >= 0x2066 && point <= 0x2069) || point == 0xfffe || point == 0xffff;
}

size_t edit_distance(std::string_view left, std::string_view right) {
  constexpr size_t kLongestCompared = 200;
  left = left.substr(0, kLongestCompared);
  right = right.substr(0, kLongestCompared);
  std::vector<size_t> row(right.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : left) {
    size_t diagonal = row[0]++;
    for (size_t column = 1; column < row.size(); ++column) {
      const size_t replaced = diagonal + (lower(letter) == lower(right[column - 1]) ? 0 : 1);
      diagonal = row[column];
      row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& letter : result) letter = lower(letter);
  return result;
}

std::string upper(std::string_view text) {
  std::string result(text);
  for (char& letter : result) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return result;
}

std::string_view trim(std::string_view text) {
  const auto is_space = [](char letter) { return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n'; };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    parts.push_back(text.substr(0, end));
  }
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

void add_once(std::vector<std::string>& texts, std::string_view text) {
  if (!text.empty() && std::ranges::count(texts, text) == 0) texts.emplace_back(text);
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  size_t found = from.empty() ? std::string::npos : text.find(from);
  if (found == std::string::npos) return;
  std::string result;
  size_t copied = 0;
  for (; found != std::string::npos; found = text.find(from, copied)) {
    result.append(text, copied, found - copied).append(to);
    copied = found + from.size();
  }
  text = std::move(result.append(text, copied));
}

std::string counted(size_t count, std::string_view noun) {
  if (count == 1) return fmt::format("1 {}", noun);
  if (noun.ends_with("ry")) return fmt::format("{} {}ies", count, noun.substr(0, noun.size() - 1));
  return fmt::format("{} {}{}", count, noun, noun.ends_with('s') ? "es" : "s");
}

std::string shortened(std::string_view text, size_t limit) {
  if (text.size() <= limit) return std::string(text);
  while (limit > 0 && Utf8::is_trail(text[limit])) --limit;
  return std::string(text.substr(0, limit)) + "...";
}

size_t find_invalid_utf8(std::string_view text) {
  for (const char* next = text.begin(); next != text.end();) {
    const char* start = next;
    if (!is_decoded(Utf8::decode(next, text.end()))) return start - text.begin();
  }
  return std::string_view::npos;
}

std::string printable(std::string_view text) {
  std::string result;
  for (const char* next = text.begin(); next != text.end();) {
    const char* start = next;
    const auto point = Utf8::decode(next, text.end());
    if (!is_decoded(point)) {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(*start));
      next = start + 1;
    } else if (point == '\n') {
      result += "\\n";
    } else if (is_control(point)) {
      result += fmt::format("\\u{:04x}", point);
    } else {
      result.append(start, next);
    }
  }
  return result;
}

std::string shell_quoted(std::string_view text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || contains("_-./:,@%+", std::string(1, static_cast<char>(letter)));
  };
  std::string result(text);
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return result;
  replace_all(result, "'", "'\\''");
  return "'" + result + "'";
}

std::string nearest(std::string_view word, const std::vector<std::string>& candidates) {
  const auto best =
      std::ranges::min_element(candidates, {}, [&](const auto& each) { return edit_distance(word, each); });
  return best == candidates.end() ? "" : *best;
}

std::string suggestion(std::string_view word, const std::vector<std::string>& candidates) {
  if (candidates.empty()) return "there are none to choose from";
  const std::string best = nearest(word, candidates);
  if (edit_distance(word, best) <= std::max<size_t>(2, best.size() / 3))
    return fmt::format("did you mean \"{}\"?", best);
  return "expected one of: " + shortened(join(candidates, ", "), 400);
}

}  // namespace faultdrill
