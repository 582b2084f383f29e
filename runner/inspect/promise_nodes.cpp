#include "runner/inspect/promise_nodes.hpp"

#include <fmt/format.h>

namespace faultdrill::inspect {

void put(Node& map, std::string key, Node value) {
  if (value.is_map() && value.items.empty()) return;
  value.key = std::move(key);
  map.set(std::move(value));
}

Node new_map() { return {.kind = Node::Kind::map}; }

Node word(std::string_view text) { return scalar_node(std::string(text)); }

Node number(double value) { return word(fmt::format("{:g}", value)); }

Node words(const std::vector<std::string>& texts) {
  std::vector<Node> items;
  for (const std::string& text : texts) items.push_back(word(text));
  return list_node(std::move(items));
}

Node time_of(double seconds) {
  const auto ms = std::llround(seconds * 1000);
  if (ms > 60'000 && ms % 60'000 == 0) return word(fmt::format("{}m", ms / 60'000));
  return word(ms > 0 && ms % 100 == 0 && ms >= 1000 ? fmt::format("{:g}s", static_cast<double>(ms) / 1000)
                                                    : fmt::format("{}ms", ms));
}

}  // namespace faultdrill::inspect
