#pragma once

#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

#include "common/config/node.hpp"

namespace faultdrill {

struct FieldTable;

/// The forms that a field's value may take, joined with `|`.
enum Shape : unsigned {
  kScalar = 1,
  kList = 2,
  /// A map whose keys the user chooses.
  kMap = 4,
  /// A map whose keys are those of the field's table.
  kTable = 8,
  kAnyShape = kScalar | kList | kMap,
};

struct Field {
  std::string_view name;
  unsigned shape;
  std::string_view help;
  /// The keys of the value (kTable), of its items (kList) or of its values (kMap).
  const FieldTable* table = nullptr;
};

/// The keys that one kind of map takes. It drives validation and `explain`.
struct FieldTable {
  std::string_view title;
  std::vector<Field> fields;
};

std::vector<Field> joined_fields(const std::vector<std::vector<Field>>& groups);

/// A map that has been checked against its table. It must not outlive the node.
class Fields {
 public:
  /// Throws Error on an unknown key or a value of the wrong shape. Null counts as an empty map.
  Fields(const Node& node, const FieldTable& table);

  /// A key whose value is null counts as absent.
  [[nodiscard]] const Node* find(std::string_view name) const;
  [[nodiscard]] const Node& require(std::string_view name) const;
  /// The items of a list or the values of a map, and none if the key is absent.
  [[nodiscard]] std::vector<Node> items(std::string_view name) const;

  template <typename Reader>
  auto get(std::string_view name, Reader reader) const -> std::optional<std::invoke_result_t<Reader, const Node&>> {
    const Node* value = find(name);
    return value ? std::optional(reader(*value)) : std::nullopt;
  }

  /// Leaves `target` at its default if the key is absent.
  template <typename Value, typename Reader>
  void read(std::string_view name, Value& target, Reader reader) const {
    if (const Node* value = find(name)) target = reader(*value);
  }

 private:
  [[nodiscard]] const Field* field(std::string_view name) const;

  const Node& node_;
  const FieldTable& table_;
};

}  // namespace faultdrill
