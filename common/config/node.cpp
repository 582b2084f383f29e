#include "common/config/node.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/base/error.hpp"
#include "common/base/text.hpp"

namespace faultdrill {
namespace {

size_t characters_in(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0) != 0x80; });
}

std::string shown(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace(spaced, '\t', ' ');
  return printable(spaced);
}

}  // namespace

void Location::fail(std::string_view cause, std::string_view hint) const {
  const std::string help = hint.empty() ? "" : "\n  hint: " + printable(hint);
  if (!source) throw Error(printable(cause) + help);

  constexpr size_t kContext = 100;
  const std::string_view text = source->text;
  const std::string_view before = text.substr(0, std::min(offset, text.size()));
  const std::string_view left = before.substr(before.rfind('\n') + 1);
  const std::string_view after = text.substr(before.size());
  const std::string head = shown(left.substr(left.size() - std::min(left.size(), kContext)));
  const std::string tail = shown(shortened(after.substr(0, after.find_first_of("\r\n")), kContext));
  const auto line = std::ranges::count(before, '\n') + 1;
  throw Error(fmt::format("{}:{}:{}: {}\n{:>5} | {}{}\n      | {}^{}", printable(source->name), line,
                          characters_in(left) + 1, printable(shortened(cause, 500)), line, head, tail,
                          std::string(characters_in(head), ' '), help));
}

const Node* Node::find(std::string_view name) const {
  const auto found = std::ranges::find(items, name, &Node::key);
  return is_map() && found != items.end() ? &*found : nullptr;
}

void Node::set(Node value) {
  kind = Kind::map;
  const auto found = std::ranges::find(items, value.key, &Node::key);
  (found == items.end() ? items.emplace_back() : *found) = std::move(value);
}

std::vector<Node> Node::as_list() const { return is_list() || is_null() ? items : std::vector{*this}; }

Json Node::to_json() const {
  if (is_null()) return nullptr;
  if (is_scalar()) {
    if (quoted) return text;
    const bool is_flag = equal_ignoring_case(text, "true") || equal_ignoring_case(text, "false");
    Json typed = parse_json(is_flag ? lower(text) : text);
    return typed.is_number() || typed.is_boolean() ? typed : Json(text);
  }
  Json result = is_list() ? Json::array() : Json::object();
  for (const Node& item : items) (is_list() ? result.emplace_back() : result[item.key]) = item.to_json();
  return result;
}

Node scalar_node(std::string text) { return {.kind = Node::Kind::scalar, .text = std::move(text)}; }

Node list_node(std::vector<Node> items) { return {.kind = Node::Kind::list, .items = std::move(items)}; }

Node merged(Node base, const Node& overrides) {
  if (!base.is_map() || !overrides.is_map()) return overrides;
  for (const Node& value : overrides.items) {
    const Node* earlier = base.find(value.key);
    base.set(earlier ? merged(*earlier, value) : value);
  }
  return base;
}

}  // namespace faultdrill
