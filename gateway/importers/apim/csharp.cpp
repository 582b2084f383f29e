#include "gateway/importers/apim/csharp.hpp"

#include <map>

#include "common/base/names.hpp"
#include "common/base/on_exit.hpp"
#include "gateway/importers/apim/tokens.hpp"
#include "gateway/importers/apim/vocabulary.hpp"

namespace faultdrill::gateway::apim {
namespace {

using Op = Expression::Op;
using Kind = Tokens::Kind;

struct Operator {
  std::string_view sign;
  int precedence;
  Op op;
  bool swaps = false;
  bool negates = false;
};

constexpr auto kOperators = std::to_array<Operator>({{"??", 1, Op::coalesce},
                                                     {"||", 2, Op::either},
                                                     {"&&", 3, Op::both},
                                                     {"==", 4, Op::equal},
                                                     {"!=", 4, Op::equal, false, true},
                                                     {"<", 5, Op::less},
                                                     {">", 5, Op::less, true},
                                                     {"<=", 5, Op::less, true, true},
                                                     {">=", 5, Op::less, false, true},
                                                     {"+", 6, Op::add},
                                                     {"-", 6, Op::subtract},
                                                     {"*", 7, Op::multiply},
                                                     {"/", 7, Op::divide},
                                                     {"%", 7, Op::remainder}});
constexpr int kUnaryPrecedence = 8;
constexpr auto kTypes = name_list("var", "int", "long", "double", "bool", "string", "String", "IResponse");

class Parser {
 public:
  Parser(const Node& value, const std::set<std::string>& response_variables)
      : in_(value), response_variables_(response_variables) {}

  Expression parse() {
    Expression result = in_.sees("{") ? statements() : value();
    if (in_.peek().kind != Kind::end) in_.fail_as_unexpected("the expression has ended before it");
    return result;
  }

 private:
  [[nodiscard]] OnExit nest() {
    constexpr int kDeepest = 100;
    if (++depth_ > kDeepest) in_.here().fail("this expression is nested too deeply");
    return OnExit([this] { --depth_; });
  }

  /// Locals and arrays copy their parts, so a short text could stand for a huge tree.
  Term charged(Term term) {
    constexpr size_t kMostParts = 5000;
    const auto count = [this](const Expression& /*part*/) { ++parts_; };
    term.value.for_each(count);
    for (const Expression& item : term.items.value_or(std::vector<Expression>())) item.for_each(count);
    if (parts_ > kMostParts) in_.here().fail("this expression is too large");
    return term;
  }

  [[nodiscard]] bool sees_type(size_t ahead) const {
    return std::ranges::any_of(kTypes, [&](std::string_view type) { return in_.sees(type, ahead); });
  }

  /// Declarations, and then `if` and `return`, of which every path must end in the latter.
  Expression statements() {
    const OnExit nested = nest();
    if (in_.takes("{")) {
      Expression result = statements();
      in_.expect("}");
      return result;
    }
    while (sees_type(0) && in_.sees("=", 2)) {
      in_.take();
      const std::string name = in_.take().text;
      in_.take();
      locals_[name] = ternary();
      in_.expect(";");
    }
    if (in_.takes("if")) {
      std::vector<Expression> parts{value_of(primary(), in_.here())};
      parts.push_back(statements());
      in_.takes("else");
      parts.push_back(statements());
      return applied(Op::choice, std::move(parts));
    }
    if (!in_.takes("return")) in_.fail_as_unexpected("a block may hold declarations, if and return");
    Expression result = value();
    in_.expect(";");
    return result;
  }

  Expression value() {
    const Location where = in_.here();
    return value_of(ternary(), where);
  }

  Term ternary() {
    const OnExit nested = nest();
    const Location where = in_.here();
    Term condition = binary(1);
    if (!in_.takes("?")) return condition;
    std::vector<Expression> parts{value_of(condition, where)};
    parts.push_back(value());
    in_.expect(":");
    parts.push_back(value());
    return term_of(applied(Op::choice, std::move(parts)));
  }

  Term binary(int least_precedence) {
    const Location left_place = in_.here();
    Term left = unary();
    while (true) {
      const auto* found = std::ranges::find_if(kOperators, [&](const Operator& each) { return in_.sees(each.sign); });
      if (found == kOperators.end() || found->precedence < least_precedence) return left;
      std::vector<Expression> operands{value_of(left, left_place)};
      in_.take();
      const Location right_place = in_.here();
      operands.push_back(value_of(binary(found->precedence + 1), right_place));
      if (found->swaps) std::swap(operands[0], operands[1]);
      const Expression result = applied(found->op, std::move(operands));
      left = term_of(found->negates ? applied(Op::negation, {result}) : result);
    }
  }

  Term unary() {
    const OnExit nested = nest();
    const Location where = in_.here();
    if (in_.takes("!")) return term_of(applied(Op::negation, {value_of(binary(kUnaryPrecedence), where)}));
    if (in_.takes("-"))
      return term_of(applied(Op::subtract, {constant(0.0), value_of(binary(kUnaryPrecedence), where)}));
    if (!in_.sees("(") || !sees_type(1) || !(in_.sees(")", 2) || in_.sees("?", 2))) return postfix(primary(), where);
    // A cast changes nothing here.
    while (!in_.takes(")") && in_.peek().kind != Kind::end) in_.take();
    return unary();
  }

  Term primary() {
    if (in_.takes("(")) {
      Term inner = ternary();
      in_.expect(")");
      return inner;
    }
    if (in_.sees("new")) return array();
    const std::optional<double> number = parse_number<double>(in_.peek().text);
    const Kind kind = in_.peek().kind;
    if (kind == Kind::sign || kind == Kind::end || (kind == Kind::number && !number))
      in_.fail_as_unexpected("expected a value");
    const std::string text = in_.take().text;
    if (kind != Kind::word) return term_of(kind == Kind::text ? constant(text) : constant(number.value_or(0)));
    if (text == "null") return term_of(constant({}));
    if (text == "true" || text == "false") return term_of(constant(text == "true"));
    return locals_.contains(text) ? charged(locals_[text]) : Term{text};
  }

  /// `new[] {...}`, `new int[] {...}` or `new List<int> {...}`.
  Term array() {
    const Location where = in_.here();
    in_.take();
    const auto is_part = [&](std::string_view part) { return in_.sees(part); };
    while (sees_type(0) || std::ranges::any_of(name_list("List", "HashSet", "[", "]", "<", ">", "(", ")"), is_part))
      in_.take();
    if (!in_.takes("{")) where.fail("only an array can be made with new", "write the expression without it");
    std::vector<Expression> items;
    for (const Term& item : list_until("}")) items.push_back(value_of(item, where));
    return {.items = std::move(items)};
  }

  std::vector<Term> list_until(std::string_view end) {
    constexpr size_t kMostItems = 200;
    std::vector<Term> terms;
    while (!in_.takes(end)) {
      if (terms.size() == kMostItems) in_.here().fail("this list is too long");
      if (!terms.empty()) in_.expect(",");
      terms.push_back(ternary());
    }
    return terms;
  }

  Term postfix(Term term, const Location& where) {
    while (in_.sees(".") || in_.sees("?.") || in_.sees("[")) {
      Invocation call{"[]"};
      const bool is_index = in_.take().text == "[";
      if (!is_index) call.method = in_.take().text;
      if (in_.sees("<") && in_.sees(">", 2) && in_.sees("(", 3)) {
        in_.take();
        call.type = in_.take().text;
        in_.take();
      }
      if (is_index || in_.takes("(")) {
        call.arguments = list_until(is_index ? "]" : ")");
        term = charged(invoked(term, call, response_variables_, where));
      } else {
        term.name += "." + call.method;
      }
    }
    return term;
  }

  Tokens in_;
  const std::set<std::string>& response_variables_;
  std::map<std::string, Term> locals_;
  int depth_ = 0;
  size_t parts_ = 0;
};

}  // namespace

Expression parse_value(const Node& value, const std::set<std::string>& response_variables) {
  return is_code(value) ? Parser(value, response_variables).parse() : constant(value.text);
}

}  // namespace faultdrill::gateway::apim
