#include "common/config/tree_builder.hpp"

#include <fmt/format.h>

namespace faultdrill {
namespace {

constexpr size_t kDeepestTree = 64;
constexpr size_t kMostNodes = 1'000'000;
constexpr size_t kMostBytes = 64 << 20;

// YAML's `<<` key: entries of the named maps that this one lacks.
void apply_merge_key(Node& map, std::unordered_set<std::string>& keys) {
  const Node* merge = map.find("<<");
  if (!merge) return;
  const std::vector<Node> bases = merge->as_list();
  std::erase_if(map.items, [](const Node& item) { return item.key == "<<"; });
  for (const Node& base : bases) {
    if (!base.is_map()) base.fail("\"<<\" takes a map or a list of maps");
    for (const Node& item : base.items) {
      if (keys.insert(item.key).second) map.items.push_back(item);
    }
  }
}

}  // namespace

void TreeBuilder::count(size_t bytes, size_t depth, const Location& where) {
  if (open_.size() + depth > kDeepestTree) where.fail(fmt::format("nested more than {} levels deep", kDeepestTree));
  bytes_ += bytes;
  if (++nodes_ > kMostNodes || bytes_ > kMostBytes) {
    where.fail(fmt::format("more than {} values or {} MB, with aliases expanded", kMostNodes, kMostBytes >> 20));
  }
}

void TreeBuilder::charge(const Node& node, const Location& where, size_t depth) {
  count(node.text.size() + node.key.size(), depth, where);
  for (const Node& item : node.items) charge(item, where, depth + 1);
}

void TreeBuilder::open(Node::Kind kind, Location where) {
  count(0, 1, where);
  if (!open_.empty() && open_.back().node.is_map() && !open_.back().has_key) {
    open_.back().node.fail("a key must be plain text", "put a placeholder in quotes, as in \"{{token}}\"");
  }
  open_.push_back({.node = {.kind = kind, .where = std::move(where)}});
}

const Node& TreeBuilder::close() {
  Open finished = std::move(open_.back());
  open_.pop_back();
  apply_merge_key(finished.node, finished.keys);
  return place(std::move(finished.node));
}

void TreeBuilder::add(Node node) {
  count(node.text.size(), 0, node.where);
  place(std::move(node));
}

const Node& TreeBuilder::place(Node node) {
  if (open_.empty()) return root_ = std::move(node);
  Open& parent = open_.back();
  if (parent.node.is_list()) return parent.node.items.emplace_back(std::move(node));

  parent.has_key = !parent.has_key;
  if (parent.has_key) {
    if (!node.is_scalar()) node.fail("a key must be plain text", "put it in quotes");
    if (!parent.keys.insert(node.text).second) {
      node.fail(fmt::format("the key \"{}\" appears twice", node.text), "keep one of them");
    }
    return parent.key = std::move(node);
  }
  node.key = parent.key.text;
  node.key_where = parent.key.where;
  if (node.is_null()) node.where = node.key_where;
  return parent.node.items.emplace_back(std::move(node));
}

}  // namespace faultdrill
