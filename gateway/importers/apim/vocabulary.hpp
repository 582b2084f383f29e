#pragma once

#include <set>

#include "common/config/node.hpp"
#include "gateway/expression.hpp"

// What the names in a policy expression mean. Each function throws an Error at `where` on one that it does not know.
namespace faultdrill::gateway::apim {

/// Part of an expression: a dotted name that may go on, an array, or else a value.
struct Term {
  std::string name;
  std::optional<std::vector<Expression>> items;
  Expression value;
};

inline Term term_of(Expression value) { return {.value = std::move(value)}; }

struct Invocation {
  /// `[]` for an index.
  std::string method;
  /// As in `GetValueOrDefault<int>`.
  std::string type;
  std::vector<Term> arguments;
};

Expression value_of(const Term& term, const Location& where);
Term invoked(const Term& target, const Invocation& call, const std::set<std::string>& response_variables,
             const Location& where);

}  // namespace faultdrill::gateway::apim
