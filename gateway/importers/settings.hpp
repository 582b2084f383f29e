#pragma once

#include <functional>

#include "common/config/values.hpp"

// Reading vendors' JSON and YAML, whose keys may come in any letter case. Failures are located Errors.
namespace faultdrill::gateway {

/// Null if the key is absent or its value is null.
const Node* setting(const Node& map, std::string_view key);
/// The same through nested maps.
const Node* setting(const Node& map, std::initializer_list<std::string_view> path);
const Node& required(const Node& map, std::string_view key);
/// Fails unless it is a map with no other keys.
void allow_only(const Node& map, const std::vector<std::string>& keys);
Duration read_duration_within(const Node& node, Duration least, Duration most,
                              Duration (*read)(const Node&) = read_duration);

/// A map in a tree, and the maps and lists that lead to it, outermost first.
struct Found {
  const Node* node;
  std::vector<const Node*> parents;

  /// Its keys from the top, as in `Http:Crm`.
  [[nodiscard]] std::string path() const;
};
/// The outermost maps that pass the test.
std::vector<Found> find_maps(const Node& root, const std::function<bool(const Node&)>& test);
/// The one that `choice` names, by a key on its path or by the whole path; with no choice, the only one.
Found choose_one(const std::vector<Found>& all, const Node* choice, std::string_view option);

/// The value with each reference to a template's parameter or variable replaced by its default, where it has one.
Node with_parameters(const Node& value, const Node& root);

/// `first` to `last`, as kinds of failure.
std::vector<std::string> status_range(int first, int last);

}  // namespace faultdrill::gateway
