#include "driver/mcp_headers.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "common/base/pattern.hpp"
#include "common/base/text.hpp"
#include "common/net/mcp.hpp"

namespace faultdrill {
namespace {

constexpr std::string_view kMark = "x-mcp-header";

/// A property that may also be null has a list of types.
bool fits_a_header(const Json& type) {
  const auto fits = [](const Json& name) { return name == "string" || name == "integer" || name == "boolean"; };
  return std::any_of(type.begin(), type.end(), fits) &&
         std::all_of(type.begin(), type.end(), [&](const Json& name) { return fits(name) || name == "null"; });
}

std::string find_flaw(const Json& schema, std::set<std::string>& taken) {
  static const Pattern kHeaderName(R"(^[-!#$%&'*+.^_`|~0-9a-z]+$)");
  for (const auto& [name, property] : json_at(schema, "properties").items()) {
    if (std::string flaw = find_flaw(property, taken); !flaw.empty()) return flaw;
    if (!property.contains(kMark)) continue;
    const std::string header = json_text(property[kMark]);
    const std::string mark = fmt::format(R"(the {} of "{}")", kMark, name);
    if (!property[kMark].is_string() || !kHeaderName.found_in(header)) return mark + " is not a header name";
    if (!fits_a_header(json_at(property, "type"))) return mark + " is not on a string, an integer or a boolean";
    if (!taken.insert(lower(header)).second) return mark + " is used twice";
  }
  return "";
}

}  // namespace

void mirror_in_headers(const Json& schema, const Json& arguments, Pairs& headers) {
  for (const auto& [name, property] : json_at(schema, "properties").items()) {
    if (!arguments.contains(name) || arguments[name].is_null()) continue;
    if (const Json& header = json_at(property, kMark); header.is_string())
      headers.push_back({"Mcp-Param-" + json_text(header), mcp::header_value(json_text(arguments[name]))});
    mirror_in_headers(property, arguments[name], headers);
  }
}

std::string flaw_in_header_marks(const Json& schema) {
  std::set<std::string> taken;
  return find_flaw(schema, taken);
}

}  // namespace faultdrill
