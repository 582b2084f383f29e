#pragma once

#include <set>

#include "common/config/node.hpp"
#include "gateway/expression.hpp"

namespace faultdrill::gateway::apim {

inline bool is_code(const Node& value) { return value.text.starts_with("@(") || value.text.starts_with("@{"); }

/// An attribute or a text: C# in `@(...)` or `@{...}`, or else a literal. `response_variables` hold the response of the
/// backend call. Throws a located Error on what is outside the small part of C# that policies' conditions need.
Expression parse_value(const Node& value, const std::set<std::string>& response_variables);

}  // namespace faultdrill::gateway::apim
