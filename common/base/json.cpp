#include "common/base/json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/base/text.hpp"

namespace faultdrill {
namespace {

bool nests_deeper_than(const Json& value, size_t levels) {
  if (!value.is_structured()) return false;
  return levels == 0 ||
         std::any_of(value.begin(), value.end(), [&](const Json& item) { return nests_deeper_than(item, levels - 1); });
}

}  // namespace

Json parse_json(std::string_view text) {
  constexpr size_t kDeepest = 200;
  Json value = Json::parse(text, nullptr, false);
  if (text.size() > 2 * kDeepest && nests_deeper_than(value, kDeepest)) return Json::value_t::discarded;
  return value;
}

std::string dump_json(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

const Json& json_at(const Json& value, std::string_view path) {
  static const Json kNull;
  const Json* current = &value;
  for (size_t end = 0; end != std::string_view::npos; path.remove_prefix(end + 1)) {
    end = path.find('.');
    const std::string_view step = path.substr(0, end);
    const auto position = parse_number<size_t>(step);
    if (current->is_array() && position && *position < current->size()) {
      current = &(*current)[*position];
    } else if (const auto member = current->find(step); member != current->end()) {
      current = &*member;
    } else {
      return kNull;
    }
  }
  return *current;
}

std::string json_text(const Json& value) {
  if (value.is_null()) return "";
  return value.is_string() ? value.get<std::string>() : dump_json(value);
}

void append_json_escaped(std::string& out, std::string_view text) {
  const size_t start = out.size();
  size_t copied = 0;
  for (size_t position = 0; position < text.size(); ++position) {
    const char letter = text[position];
    if (is_plain_in_json(letter)) continue;
    if (letter == '"' || letter == '\\') {
      out.append(text, copied, position - copied) += '\\';
      copied = position;
    } else {
      // Plain ASCII is on the backend's hot path; the library does the rest.
      const std::string quoted = dump_json(text);
      out.replace(start, std::string::npos, quoted, 1, quoted.size() - 2);
      return;
    }
  }
  out.append(text, copied);
}

}  // namespace faultdrill
