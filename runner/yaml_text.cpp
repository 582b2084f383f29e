#include "runner/yaml_text.hpp"

#include <fmt/format.h>
#include <yaml-cpp/emitter.h>

#include <nlohmann/json.hpp>

#include "common/base/pattern.hpp"
#include "common/base/text.hpp"

namespace faultdrill {

std::string yaml_string(std::string_view text) {
  static const Pattern kPlain(R"(^(?!(?:true|false|null|yes|no|on|off)$)[a-z_/][-\w./@]*(?: [-\w./@]+)*$)");
  if (kPlain.found_in(text)) return std::string(text);
  YAML::Emitter quoted;
  quoted << YAML::DoubleQuoted << std::string(text);
  return quoted.c_str();
}

std::string yaml_flow(const Json& value) {
  if (value.is_string()) return yaml_string(json_text(value));
  if (!value.is_structured()) return dump_json(value);
  std::vector<std::string> items;
  for (const auto& [key, item] : value.items())
    items.push_back(value.is_object() ? yaml_string(key) + ": " + yaml_flow(item) : yaml_flow(item));
  return value.is_object() ? "{" + join(items, ", ") + "}" : "[" + join(items, ", ") + "]";
}

std::string yaml_comment(std::string_view indent, std::string_view text) {
  constexpr size_t kWidth = 110;
  const std::string safe = printable(text);
  std::string lines;
  for (std::string_view rest = safe; !rest.empty();) {
    const size_t space = rest.size() > kWidth ? rest.rfind(' ', kWidth) : std::string_view::npos;
    lines += fmt::format("{}# {}\n", indent, rest.substr(0, space));
    rest = space == std::string_view::npos ? "" : rest.substr(space + 1);
  }
  return lines;
}

std::string without_placeholders(std::string text) {
  replace_all(text, "{{", "\\{{");
  return text;
}

Json without_placeholders(Json value) {
  if (value.is_string()) return without_placeholders(json_text(value));
  if (!value.is_structured()) return value;
  for (Json& item : value) item = without_placeholders(std::move(item));
  return value;
}

}  // namespace faultdrill
