#pragma once

#include "common/config/node.hpp"

namespace faultdrill::gateway {

struct XmlElement {
  std::string name;
  Location where;
  Node attributes{.kind = Node::Kind::map};
  /// All its own text, trimmed.
  Node text{.kind = Node::Kind::scalar};
  std::vector<XmlElement> children;

  /// Empty if it is absent.
  [[nodiscard]] std::string attribute(std::string_view wanted) const;
  [[nodiscard]] const XmlElement* child(std::string_view wanted) const;
  /// Whether it, or anything in it, has that name.
  [[nodiscard]] bool holds(std::string_view wanted) const;
};

/// The elements at the top. It is strict but for one thing: an attribute or a text that begins with `@(` or `@{` is
/// C# code up to the matching bracket, and may hold bare `&`, `<` and quotes. Throws a located Error.
std::vector<XmlElement> parse_xml(const std::shared_ptr<const Source>& source);

}  // namespace faultdrill::gateway
