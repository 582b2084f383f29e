#pragma once

#include <set>
#include <string>
#include <vector>

#include "common/base/json.hpp"

namespace faultdrill {

/// The member of that name, or null. Unlike json_at, it takes a name that holds dots.
const Json& json_member(const Json& object, std::string_view name);
/// What a `$ref` such as `#/components/schemas/Pet` points to, or null.
const Json& follow_reference(const Json& root, std::string_view reference);

using Schemas = std::vector<const Json*>;

/// The schemas that one value must fit, with each `$ref` and `allOf` laid flat.
class SchemaParts {
 public:
  SchemaParts(const Json& root, const Schemas& schemas);

  void add(const Json& schema);
  /// The values that the parts have for a keyword.
  [[nodiscard]] Schemas all(std::string_view keyword) const;
  /// The first of those, or null.
  [[nodiscard]] const Json& first(std::string_view keyword) const;
  [[nodiscard]] const Schemas& schemas() const { return schemas_; }

  /// What the parts say of one property. A part that does not list it speaks through `additionalProperties`.
  [[nodiscard]] Schemas of_property(std::string_view name) const;
  /// Whether a value keeps their types, lists, bounds and required properties. Branches are not looked into.
  [[nodiscard]] bool takes(const Json& value) const;
  [[nodiscard]] bool allows_type(std::string_view type) const;
  /// The type to make: one that is named, else one that the keywords suggest. Empty if the parts contradict.
  [[nodiscard]] std::string likely_type() const;
  [[nodiscard]] std::set<std::string> required() const;
  /// The keywords that bear on a string or a number, with the tightest of each bound.
  [[nodiscard]] Json leaf_keywords() const;

 private:
  const Json* root_;
  Schemas schemas_;
};

}  // namespace faultdrill
