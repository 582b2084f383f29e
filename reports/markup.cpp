#include "reports/markup.hpp"

#include "common/base/text.hpp"

namespace faultdrill {

std::string escaped(std::string_view text) {
  std::string safe = printable(text);
  for (const auto& [letter, entity] : {std::pair("&", "&amp;"), {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}})
    replace_all(safe, letter, entity);
  return safe;
}

std::string escaped_lines(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) lines.push_back(escaped(line));
  return join(lines, "\n");
}

}  // namespace faultdrill
