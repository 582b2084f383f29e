#include "common/config/schema_parts.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/base/names.hpp"
#include "common/base/url.hpp"
#include "common/config/leaf_example.hpp"

namespace faultdrill {
namespace {

const Json kNothing;
constexpr size_t kMostParts = 256;

bool takes_type(const Json& schema, std::string_view type) {
  if (schema == false) return false;
  const Json& named = json_member(schema, "type");
  const auto is_it = [&](const Json& name) {
    const std::string text = json_text(name);
    return text == type || (text == "number" && type == "integer") || (name.is_null() && type == "null");
  };
  // A JSON string is a range of one.
  return named.is_null() || std::any_of(named.begin(), named.end(), is_it) ||
         (type == "null" && json_member(schema, "nullable") == true);
}

}  // namespace

const Json& json_member(const Json& object, std::string_view name) {
  const auto found = object.find(name);
  return found == object.end() ? kNothing : *found;
}

const Json& follow_reference(const Json& root, std::string_view reference) {
  if (!reference.starts_with('#')) return kNothing;
  try {
    return root.at(Json::json_pointer(percent_decoded(reference.substr(1))));
  } catch (const Json::exception&) {
    return kNothing;
  }
}

SchemaParts::SchemaParts(const Json& root, const Schemas& schemas) : root_(&root) {
  for (const Json* schema : schemas) add(*schema);
}

void SchemaParts::add(const Json& schema) {
  if (schemas_.size() == kMostParts || std::ranges::count(schemas_, &schema) > 0) return;
  schemas_.push_back(&schema);
  if (const Json& reference = json_member(schema, "$ref"); reference.is_string())
    add(follow_reference(*root_, json_text(reference)));
  for (const Json& part : json_member(schema, "allOf")) add(part);
}

Schemas SchemaParts::all(std::string_view keyword) const {
  Schemas values;
  for (const Json* schema : schemas_) {
    if (const auto found = schema->find(keyword); found != schema->end()) values.push_back(&*found);
  }
  return values;
}

const Json& SchemaParts::first(std::string_view keyword) const {
  const auto found = std::ranges::find_if(schemas_, [&](const Json* schema) { return schema->contains(keyword); });
  return found == schemas_.end() ? kNothing : json_member(**found, keyword);
}

Schemas SchemaParts::of_property(std::string_view name) const {
  Schemas found;
  for (const Json* part : schemas_) {
    const Json& listed = json_member(json_member(*part, "properties"), name);
    const Json& schema = listed.is_null() ? json_member(*part, "additionalProperties") : listed;
    if (!schema.is_null()) found.push_back(&schema);
  }
  return found;
}

bool SchemaParts::takes(const Json& value) const {
  const auto lists_it = [&](const Json* list) { return std::find(list->begin(), list->end(), value) != list->end(); };
  if (!allows_type(value.is_number_integer() ? "integer" : value.type_name()) ||
      !std::ranges::all_of(all("enum"), lists_it))
    return false;
  if (!value.is_structured()) return value.is_null() || fits_leaf(value, leaf_keywords());
  for (const auto& [name, item] : value.items()) {
    if (!SchemaParts(*root_, value.is_array() ? all("items") : of_property(name)).takes(item)) return false;
  }
  return value.is_array() ||
         std::ranges::all_of(required(), [&](const std::string& name) { return value.contains(name); });
}

bool SchemaParts::allows_type(std::string_view type) const {
  return std::ranges::all_of(schemas_, [&](const Json* schema) { return takes_type(*schema, type); });
}

std::string SchemaParts::likely_type() const {
  const auto has_any = [&](auto... keywords) { return (!first(keywords).is_null() || ...); };
  if (has_any("properties", "required", "additionalProperties") && allows_type("object")) return "object";
  if (has_any("items", "prefixItems") && allows_type("array")) return "array";
  if (has_any("minimum", "maximum", "multipleOf") && allows_type("number")) return "number";
  for (const std::string_view type : name_list("string", "number", "integer", "boolean", "object", "array", "null")) {
    if (allows_type(type)) return std::string(type);
  }
  return "";
}

std::set<std::string> SchemaParts::required() const {
  std::set<std::string> names;
  for (const Json* list : all("required")) {
    for (const Json& name : *list) {
      if (name.is_string()) names.insert(json_text(name));
    }
  }
  return names;
}

Json SchemaParts::leaf_keywords() const {
  Json leaf = Json::object();
  for (const Json* schema : schemas_) {
    if (!schema->is_object()) continue;
    for (const auto& [keyword, value] : schema->items()) {
      if (value.is_object() || (value.is_array() && keyword != "examples") || keyword == "$ref") continue;
      const Json& held = json_member(leaf, keyword);
      const bool is_tighter =
          (contains(lower(keyword), "min") && value > held) || (contains(lower(keyword), "max") && value < held);
      if (held.is_null() || is_tighter) leaf[keyword] = value;
    }
  }
  leaf["type"] = likely_type();
  return leaf;
}

}  // namespace faultdrill
