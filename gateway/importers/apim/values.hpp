#pragma once

#include <map>
#include <set>

#include "gateway/importers/apim/sections.hpp"

namespace faultdrill::gateway::apim {

/// Reads a policy's attributes, and keeps track of the variables that they depend on. Throws located Errors.
class Values {
 public:
  /// `response_variables` hold the response of the backend call.
  Values(const Sections& sections, std::set<std::string> response_variables);

  Expression expression(const Node& value);
  /// The same, or nothing if it is not understood.
  std::optional<Expression> if_understood(const Node& value);
  Expression condition(const XmlElement& element, std::string_view attribute);
  /// The attribute as plain text, if it is there. It must be the same for every call.
  std::optional<Node> fixed(const XmlElement& element, std::string_view attribute);
  Node required_fixed(const XmlElement& element, std::string_view attribute);
  bool flag(const XmlElement& element, std::string_view attribute, bool by_default);
  std::optional<Duration> seconds(const XmlElement& element, std::string_view attribute);
  /// Every text that the value can have, in the order written.
  std::vector<std::string> choices(const Node& value);

  [[nodiscard]] bool is_needed(const std::string& variable) const { return needed_.contains(variable); }
  [[nodiscard]] size_t needed_count() const { return needed_.size(); }

 private:
  [[nodiscard]] Expression parsed(const Node& value) const;
  bool add_choices(const Expression& value, std::set<std::string>& followed, std::vector<std::string>& texts) const;

  std::set<std::string> response_variables_;
  std::multimap<std::string, Node> assignments_;
  std::set<std::string> needed_;
};

/// Fails on an attribute that is not one of these.
void allow_attributes(const XmlElement& element, std::vector<std::string> names);

}  // namespace faultdrill::gateway::apim
