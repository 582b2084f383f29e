#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "common/base/json.hpp"

namespace faultdrill {

struct ExampleOptions {
  /// Otherwise optional properties are filled too, as far as the value stays small.
  bool required_only = false;
  /// A response leaves out `writeOnly` properties, and a request `readOnly` ones.
  bool is_response = false;
  /// Optional. Chooses a string or a number that no `const` or `enum` fixes, before the schema's own examples are
  /// tried; null leaves it to the maker. `name` is the nearest property's. `schema` has the leaf's keywords, with
  /// references followed, and one `type`: string, integer or number. It may be asked about a value that is then
  /// dropped.
  std::function<Json(std::string_view name, const Json& schema)> leaf;
};

/// A value that fits a JSON Schema (draft 4 to 2020-12, or OpenAPI 3.0's dialect), the same each time. `root` is the
/// document that its `$ref`s point into; one that points elsewhere allows any value. Empty if no small value fits.
std::optional<Json> schema_example(const Json& schema, const Json& root, const ExampleOptions& options = {});

}  // namespace faultdrill
