#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

namespace faultdrill {

using Json = nlohmann::json;

/// The value, or a discarded one if the text is not JSON or nests too deeply to be walked safely.
Json parse_json(std::string_view text);
/// Invalid UTF-8 becomes U+FFFD.
std::string dump_json(const Json& value, int indent = -1);
/// The value at a dotted path such as `customer.id` or `items.0`, or null where there is none.
const Json& json_at(const Json& value, std::string_view path);
/// A string's own text, nothing for null, and any other value as JSON.
std::string json_text(const Json& value);

/// Whether a byte stands for itself inside a JSON string, whatever is around it.
inline bool is_plain_in_json(unsigned char letter) {
  return letter >= 0x20 && letter < 0x80 && letter != '"' && letter != '\\';
}
/// Appends the inside of a JSON string, without its quotes.
void append_json_escaped(std::string& out, std::string_view text);

}  // namespace faultdrill
