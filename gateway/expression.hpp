#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace faultdrill::gateway {

using Value = std::variant<std::monostate, bool, double, std::string>;

std::string text_of(const Value& value);
/// 0 for what is not a number.
double number_of(const Value& value);
inline bool is_true(const Value& value) { return value == Value(true); }

/// A condition or a computed value in a flow.
struct Expression {
  enum class Op : uint8_t {
    constant,
    // Facts about the call. A variable or a header has its name in `value`, and is null if it is absent.
    variable,
    request_header,
    response_header,
    method,
    path,
    call_id,
    fresh_id,
    /// True, or null while there is no response.
    responded,
    status,
    reason,
    body,
    /// Null, or why the gateway made the response itself: timeout, connection, circuit_open or throttled.
    failure,
    // Operators.
    negation,
    both,
    either,
    choice,
    coalesce,
    equal,
    less,
    add,
    subtract,
    multiply,
    divide,
    remainder,
    contains,
    starts_with,
    ends_with,
    lower_case,
    upper_case,
    to_number,
    to_text,
  };

  Op op{};
  Value value;
  std::vector<Expression> operands;

  [[nodiscard]] bool is_fact() const { return op > Op::constant && op < Op::negation; }
  /// Visits it and everything in it.
  void for_each(const std::function<void(const Expression&)>& visit) const;
};

Expression constant(Value value);
Expression fact(Expression::Op op, std::string name = {});
Expression applied(Expression::Op op, std::vector<Expression> operands);

/// Gives a fact's value, or nothing if it is not known yet.
using Facts = std::function<std::optional<Value>(const Expression& fact)>;
/// Nothing if the value depends on a fact that is not known.
std::optional<Value> evaluate(const Expression& expression, const Facts& facts);

}  // namespace faultdrill::gateway
