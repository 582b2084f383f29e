#include "reports/terminal_text.hpp"

#include <fmt/format.h>

#include "reports/summary.hpp"

namespace faultdrill {

std::string Style::painted(std::string_view code, std::string_view text) const {
  return colour ? fmt::format("\x1b[{}m{}\x1b[0m", code, text) : std::string(text);
}

std::string Style::verdict(Standing standing, size_t width) const {
  constexpr auto kCodes = name_list("2", "32", "35", "33", "1;31");
  const std::string word = standing == Standing::fail ? "FAIL" : std::string(name_of(standing));
  return painted(kCodes[static_cast<size_t>(standing)], fmt::format("{:<{}}", word, width));
}

std::string wrapped(std::string_view prefix, std::string_view text) {
  constexpr size_t kWidth = 110;
  std::string out(prefix);
  size_t column = prefix.size();
  const std::string safe = printable(text);
  for (const std::string_view word : split(safe, ' ')) {
    if (column > prefix.size()) {
      const bool fits = column + 1 + word.size() <= kWidth;
      out += fits ? " " : "\n" + std::string(prefix.size(), ' ');
      column = fits ? column + 1 : prefix.size();
    }
    out += word;
    column += word.size();
  }
  return out + "\n";
}

std::string table(const Rows& rows, std::string_view indent) {
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], printable(row[column]).size());
  }
  std::string out;
  for (const auto& row : rows) {
    std::string line(indent);
    for (size_t column = 0; column < row.size(); ++column)
      line += fmt::format("{:<{}}  ", printable(row[column]), widths[column]);
    out += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return out;
}

std::string evidence_lines(const Evidence& evidence, const Style& style) {
  std::string out;
  for (const Moment& moment : evidence) {
    const std::string place =
        fmt::format("{:>12}  {:<7}", offset_of(moment, evidence), moment.line == 0 ? "" : name_of(moment.lane));
    out += fmt::format("  {}  {}\n", style.dim(place), printable(moment.text));
  }
  return out;
}

}  // namespace faultdrill
