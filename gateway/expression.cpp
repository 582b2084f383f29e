#include "gateway/expression.hpp"

#include <fmt/format.h>

#include <cmath>

#include "common/base/text.hpp"

namespace faultdrill::gateway {
namespace {

using Op = Expression::Op;

bool is_text(const Value& value) { return std::holds_alternative<std::string>(value); }
bool is_null(const Value& value) { return std::holds_alternative<std::monostate>(value); }

Value of_one(Op op, const Value& value) {
  if (op == Op::negation) return !is_true(value);
  if (op == Op::to_number) return number_of(value);
  if (op == Op::to_text) return text_of(value);
  return op == Op::lower_case ? lower(text_of(value)) : upper(text_of(value));
}

/// Division is of whole numbers, and gives 0 for a divisor of 0.
Value of_numbers(Op op, double left, double right) {
  if (op == Op::less) return left < right;
  if (op == Op::add) return left + right;
  if (op == Op::subtract) return left - right;
  if (op == Op::multiply) return left * right;
  if (right == 0) return 0.0;
  return op == Op::divide ? std::trunc(left / right) : std::fmod(left, right);
}

Value of_two(Op op, const Value& left, const Value& right) {
  constexpr size_t kLongestText = 4096;
  if (op == Op::equal) return left == right;
  if (op == Op::contains) return contains(text_of(left), text_of(right));
  if (op == Op::starts_with) return text_of(left).starts_with(text_of(right));
  if (op == Op::ends_with) return text_of(left).ends_with(text_of(right));
  if (op == Op::add && (is_text(left) || is_text(right)))
    return (text_of(left) + text_of(right)).substr(0, kLongestText);
  return of_numbers(op, number_of(left), number_of(right));
}

/// `decisive` on either side settles it, even if the other is not known.
std::optional<Value> of_logic(bool decisive, const std::optional<Value>& left, const std::optional<Value>& right) {
  if ((left && is_true(*left) == decisive) || (right && is_true(*right) == decisive)) return decisive;
  return left && right ? std::optional<Value>(!decisive) : std::nullopt;
}

}  // namespace

std::string text_of(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* number = std::get_if<double>(&value)) return fmt::format("{}", *number);
  if (is_null(value)) return "";
  return is_true(value) ? "True" : "False";
}

double number_of(const Value& value) {
  if (const auto* number = std::get_if<double>(&value)) return *number;
  return parse_number<double>(trim(text_of(value))).value_or(0);
}

void Expression::for_each(const std::function<void(const Expression&)>& visit) const {
  visit(*this);
  for (const Expression& operand : operands) operand.for_each(visit);
}

Expression constant(Value value) { return {Op::constant, std::move(value)}; }
Expression fact(Op op, std::string name) { return {op, std::move(name)}; }
Expression applied(Op op, std::vector<Expression> operands) { return {op, {}, std::move(operands)}; }

std::optional<Value> evaluate(const Expression& expression, const Facts& facts) {
  const Op op = expression.op;
  if (op == Op::constant) return expression.value;
  if (expression.is_fact()) return facts(expression);
  const auto operand = [&](size_t place) { return evaluate(expression.operands[place], facts); };
  std::optional<Value> first = operand(0);
  if (op == Op::both || op == Op::either) return of_logic(op == Op::either, first, operand(1));
  if (!first) return std::nullopt;
  if (op == Op::choice) return operand(is_true(*first) ? 1 : 2);
  if (op == Op::coalesce) return is_null(*first) ? operand(1) : first;
  if (expression.operands.size() == 1) return of_one(op, *first);
  const std::optional<Value> second = operand(1);
  return second ? std::optional(of_two(op, *first, *second)) : std::nullopt;
}

}  // namespace faultdrill::gateway
