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

/// The schemas that one value must fit, with each `$ref` and `allOf` laid flat.
class SchemaParts {
 public:
  explicit SchemaParts(const Json& root) : root_(&root) {}

  void add(const Json& schema);
  /// The values that the parts have for a keyword.
  [[nodiscard]] std::vector<const Json*> all(std::string_view keyword) const;
  /// The first of those, or null.
  [[nodiscard]] const Json& first(std::string_view keyword) const;
  [[nodiscard]] const std::vector<const Json*>& schemas() const { return schemas_; }

  [[nodiscard]] bool allows_type(std::string_view type) const;
  /// The type to make: one that is named, else one that the keywords suggest. Empty if the parts contradict.
  [[nodiscard]] std::string likely_type() const;
  [[nodiscard]] std::set<std::string> required() const;
  /// The keywords that bear on a string or a number, with the tightest of each bound.
  [[nodiscard]] Json leaf_keywords() const;

 private:
  const Json* root_;
  std::vector<const Json*> schemas_;
};

}  // namespace faultdrill
