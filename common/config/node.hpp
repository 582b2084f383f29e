#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/json.hpp"

namespace faultdrill {

struct Source {
  std::string name;
  std::string text;
};

/// A place in a source file.
struct Location {
  std::shared_ptr<const Source> source;
  size_t offset = 0;

  /// Throws an Error that shows the file, the line and a caret. `hint` is the likely fix.
  [[noreturn]] void fail(std::string_view cause, std::string_view hint = {}) const;
};

/// A value from a YAML or JSON file that remembers where it stood.
struct Node {
  enum class Kind { null, scalar, list, map };

  Kind kind = Kind::null;
  std::string text;
  /// A quoted scalar is always a string, never a number or a flag.
  bool quoted = false;
  /// A list's items, or a map's values in the order written.
  std::vector<Node> items;
  Location where;
  /// Set on a map's values.
  std::string key;
  Location key_where;

  [[nodiscard]] bool is_null() const { return kind == Kind::null; }
  [[nodiscard]] bool is_scalar() const { return kind == Kind::scalar; }
  [[nodiscard]] bool is_list() const { return kind == Kind::list; }
  [[nodiscard]] bool is_map() const { return kind == Kind::map; }

  [[nodiscard]] const Node* find(std::string_view name) const;
  /// Adds a value under its own key, in place of any that is there.
  void set(Node value);
  /// A list's items, or the node alone: files may write one value where a list is expected.
  [[nodiscard]] std::vector<Node> as_list() const;
  /// Plain scalars are typed as YAML 1.2 types them, except that `010` stays a string.
  [[nodiscard]] Json to_json() const;

  [[noreturn]] void fail(std::string_view cause, std::string_view hint = {}) const { where.fail(cause, hint); }
};

Node scalar_node(std::string text);
Node list_node(std::vector<Node> items);
/// `base` with the entries of `overrides` laid over it, through nested maps.
Node merged(Node base, const Node& overrides);

}  // namespace faultdrill
