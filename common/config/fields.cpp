#include "common/config/fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>

#include "common/base/text.hpp"

namespace faultdrill {
namespace {

bool has_shape(const Node& node, unsigned shape) {
  if (node.is_scalar()) return (shape & kScalar) != 0;
  if (node.is_list()) return (shape & kList) != 0;
  return node.is_null() || (shape & (kMap | kTable)) != 0;
}

std::string describe_shape(unsigned shape) {
  std::vector<std::string> forms;
  if ((shape & kScalar) != 0) forms.emplace_back("a single value");
  if ((shape & kList) != 0) forms.emplace_back("a list");
  if ((shape & (kMap | kTable)) != 0) forms.emplace_back("a map");
  return join(forms, " or ");
}

std::vector<std::string> names_in(const FieldTable& table) {
  std::vector<std::string> names;
  for (const Field& field : table.fields) names.emplace_back(field.name);
  return names;
}

std::string unknown_key_hint(std::string_view key, const FieldTable& table) {
  for (const Field& parent : table.fields) {
    if (parent.table && std::ranges::count(parent.table->fields, key, &Field::name) > 0) {
      return fmt::format("it belongs under \"{}\"; check the indentation", parent.name);
    }
  }
  if (contains(key, "\xc2\xa0")) return "it holds a no-break space; type a plain space in its place";
  return contains(key, ":") ? "put a space after the colon" : suggestion(key, names_in(table));
}

}  // namespace

std::vector<Field> joined_fields(const std::vector<std::vector<Field>>& groups) {
  std::vector<Field> fields;
  for (const auto& group : groups) fields.insert(fields.end(), group.begin(), group.end());
  return fields;
}

Fields::Fields(const Node& node, const FieldTable& table) : node_(node), table_(table) {
  if (!has_shape(node, kTable)) {
    node.fail(fmt::format("{} must be a map", table.title), "its keys are: " + join(names_in(table), ", "));
  }
  for (const Node& value : node.items) {
    const Field* known = field(value.key);
    if (!known) {
      value.key_where.fail(fmt::format("unknown key \"{}\" in {}", value.key, table.title),
                           unknown_key_hint(value.key, table));
    }
    if (!has_shape(value, known->shape)) {
      value.fail(fmt::format("\"{}\" must be {}", value.key, describe_shape(known->shape)), known->help);
    }
  }
}

const Field* Fields::field(std::string_view name) const {
  const auto found = std::ranges::find(table_.fields, name, &Field::name);
  return found == table_.fields.end() ? nullptr : &*found;
}

const Node* Fields::find(std::string_view name) const {
  assert(field(name));
  const Node* value = node_.find(name);
  return value && !value->is_null() ? value : nullptr;
}

const Node& Fields::require(std::string_view name) const {
  if (const Node* value = find(name)) return *value;
  const Location& where = node_.key_where.source ? node_.key_where : node_.where;
  where.fail(fmt::format("{} needs the key \"{}\"", table_.title, name), field(name)->help);
}

std::vector<Node> Fields::items(std::string_view name) const {
  const Node* value = find(name);
  if (!value) return {};
  return (field(name)->shape & kMap) != 0 ? value->items : value->as_list();
}

}  // namespace faultdrill
