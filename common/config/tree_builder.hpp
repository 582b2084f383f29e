#pragma once

#include <unordered_set>
#include <vector>

#include "common/config/node.hpp"

namespace faultdrill {

/// Builds a tree from a parser's events, and enforces what YAML and JSON share: limits and unique keys.
class TreeBuilder {
 public:
  /// Begins a list or a map.
  void open(Node::Kind kind, Location where);
  /// Ends it. The result lives until the next call.
  const Node& close();
  /// Adds a finished value or, where a map expects one, a key.
  void add(Node node);
  /// Counts a tree that is about to be copied towards the limits.
  void charge(const Node& node, const Location& where, size_t depth = 0);

  Node take() { return std::move(root_); }

 private:
  struct Open {
    Node node;
    Node key;
    bool has_key = false;
    std::unordered_set<std::string> keys;
  };

  const Node& place(Node node);
  void count(size_t bytes, size_t depth, const Location& where);

  std::vector<Open> open_;
  Node root_;
  size_t nodes_ = 0;
  size_t bytes_ = 0;
};

}  // namespace faultdrill
