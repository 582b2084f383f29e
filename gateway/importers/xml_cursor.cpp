#include "gateway/importers/xml_cursor.hpp"

#include <fmt/format.h>

#include <array>
#include <boost/locale/encoding_utf.hpp>

#include "common/base/text.hpp"

namespace faultdrill::gateway {
namespace {

/// What the entity of that name stands for, or nothing.
std::string entity(std::string_view name) {
  constexpr auto kNamed = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"amp", "&"}, {"lt", "<"}, {"gt", ">"}, {"quot", "\""}, {"apos", "'"}});
  for (const auto& [known, text] : kNamed) {
    if (name == known) return std::string(text);
  }
  if (!name.starts_with('#')) return "";
  const bool is_hex = name.starts_with("#x");
  uint32_t code = 0;
  if (std::from_chars(name.begin() + (is_hex ? 2 : 1), name.end(), code, is_hex ? 16 : 10).ptr != name.end()) return "";
  return code == 0 ? "" : boost::locale::conv::utf_to_utf<char>(std::u32string(1, code));
}

}  // namespace

bool XmlCursor::takes(std::string_view text) {
  const bool is_there = sees(text);
  if (is_there) rest_.remove_prefix(text.size());
  return is_there;
}

void XmlCursor::expect(std::string_view text) {
  skip_space();
  if (!takes(text)) here().fail(fmt::format("expected {} here", text));
}

void XmlCursor::skip_space() { rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(" \t\n"))); }

void XmlCursor::skip_remarks() {
  for (skip_space(); sees("<!--") || sees("<?"); skip_space()) until(sees("<?") ? "?>" : "-->");
}

void XmlCursor::count_element() {
  constexpr size_t kMostElements = 20'000;
  if (++elements_ > kMostElements) here().fail(fmt::format("more than {} elements", kMostElements));
}

std::string XmlCursor::name() {
  const std::string_view found = rest_.substr(0, rest_.find_first_of(" \t\n=/<>\"'"));
  if (found.empty()) here().fail("expected a name here", "look for a stray quote or a missing >");
  rest_.remove_prefix(found.size());
  return std::string(found);
}

std::string_view XmlCursor::until(std::string_view end) {
  const std::string_view text = rest_.substr(0, rest_.find(end));
  if (text.size() == rest_.size()) here().fail(fmt::format("this has no closing {}", end));
  rest_.remove_prefix(text.size() + end.size());
  return text;
}

std::string XmlCursor::letter() {
  constexpr size_t kLongestEntity = 12;
  const size_t end = sees("&") ? rest_.substr(0, kLongestEntity).find(';') : std::string_view::npos;
  const std::string decoded = end == std::string_view::npos ? "" : entity(rest_.substr(1, end - 1));
  const std::string text = decoded.empty() ? std::string(rest_.substr(0, 1)) : decoded;
  rest_.remove_prefix(decoded.empty() ? text.size() : end + 1);
  return text;
}

// `code` ends with the opening quote.
void XmlCursor::read_literal(std::string& code) {
  const std::string quote(1, code.back());
  const bool is_verbatim = code.ends_with("@\"") || code.ends_with("@$\"");
  while (!at_end()) {
    const std::string next = letter();
    code += next;
    if (next == quote) return;
    if (next == "\\" && !is_verbatim) code += letter();
  }
}

std::string XmlCursor::code() {
  if (!sees("@(") && !sees("@{")) return "";
  const Location start = here();
  std::string code = letter();
  for (int depth = 0; depth > 0 || code.size() == 1;) {
    if (at_end()) start.fail("this expression never ends", "match its brackets and quotes");
    if (sees("//") || sees("/*")) {
      // Blanked, so that the parser need not know comments and offsets still fit the file.
      const std::string_view end = sees("//") ? "\n" : "*/";
      code.append(until(end).size() + end.size(), ' ');
      continue;
    }
    const std::string next = letter();
    code += next;
    if (next == "\"" || next == "'") read_literal(code);
    if (next == "(" || next == "{") ++depth;
    if (next == ")" || next == "}") --depth;
  }
  return code;
}

}  // namespace faultdrill::gateway
