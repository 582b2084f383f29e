#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/file_kinds.hpp"
#include "cli/output.hpp"

namespace faultdrill {
namespace {

Json types_of(unsigned shape) {
  Json types = Json::array();
  if ((shape & (kMap | kTable)) != 0) types.push_back("object");
  if ((shape & kList) != 0) types.push_back("array");
  if ((shape & kScalar) != 0) types.insert(types.end(), {"string", "number", "boolean"});
  if ((shape & (kMap | kTable)) != 0) types.push_back("null");
  return types;
}

Json table_schema(const FieldTable& table, unsigned shape);

Json field_schema(const Field& field) {
  const bool is_table = field.table && (field.shape & kTable) != 0;
  Json schema = is_table ? table_schema(*field.table, field.shape) : Json{{"type", types_of(field.shape)}};
  schema["description"] = field.help;
  if (!field.table) return schema;
  // Where a list is one form among several, a word may stand for an item, as `reset` does for a step.
  if ((field.shape & kList) != 0)
    schema["items"] = table_schema(*field.table, field.shape == kList ? kTable : kTable | kScalar);
  if ((field.shape & kMap) != 0) schema["additionalProperties"] = table_schema(*field.table, kTable);
  return schema;
}

Json table_schema(const FieldTable& table, unsigned shape) {
  Json schema{{"title", table.title}, {"type", types_of(shape)}, {"additionalProperties", false}};
  for (const Field& field : table.fields) schema["properties"][std::string(field.name)] = field_schema(field);
  return schema;
}

}  // namespace

ExitCode schema_command(const std::string& kind) {
  std::vector<std::string> names;
  for (const auto& [name, table] : kFileKinds) {
    if (names.emplace_back(name) != lower(kind)) continue;
    Json schema = table_schema(*table, kTable);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#";
    print(dump_json(schema, 2) + "\n");
    return ExitCode::pass;
  }
  throw Error(printable(fmt::format("there is no kind of file \"{}\"; {}", kind, suggestion(kind, names))));
}

}  // namespace faultdrill
