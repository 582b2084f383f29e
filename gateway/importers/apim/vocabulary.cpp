#include "gateway/importers/apim/vocabulary.hpp"

#include <fmt/format.h>

#include <map>

#include "common/base/text.hpp"

namespace faultdrill::gateway::apim {
namespace {

using Op = Expression::Op;
using Arguments = std::vector<Expression>;

Expression text(const char* literal) { return constant(std::string(literal)); }
Expression is_set(Expression value) {
  return applied(Op::negation, {applied(Op::equal, {std::move(value), constant({})})});
}

Expression if_failure(const char* failure, const char* then, Expression otherwise) {
  return applied(Op::choice,
                 {applied(Op::equal, {fact(Op::failure), text(failure)}), text(then), std::move(otherwise)});
}

const std::map<std::string, Expression>& properties() {
  static const std::map<std::string, Expression> kProperties{
      {"context.Response", fact(Op::responded)},
      {"context.Response.StatusCode", fact(Op::status)},
      {"context.Response.StatusReason",
       if_failure("circuit_open", "Backend pool is temporarily unavailable", fact(Op::reason))},
      {"context.Request.Method", fact(Op::method)},
      {"context.Operation.Method", fact(Op::method)},
      {"context.Request.Url.Path", fact(Op::path)},
      {"context.Request.OriginalUrl.Path", fact(Op::path)},
      {"context.RequestId", fact(Op::call_id)},
      {"context.LastError", fact(Op::failure)},
      {"context.LastError.Source", if_failure("throttled", "rate-limit", text("forward-request"))},
      {"context.LastError.Reason", if_failure("timeout", "Timeout",
                                              if_failure("connection", "BackendConnectionFailure",
                                                         if_failure("throttled", "RateLimitExceeded", text(""))))},
      {"context.LastError.Message", fact(Op::reason)},
      {"string.Empty", text("")},
      {"String.Empty", text("")},
  };
  return kProperties;
}

Expression default_of(const std::string& type) {
  if (type == "bool") return constant(false);
  return type == "int" || type == "long" || type == "double" ? constant(0.0) : constant({});
}

/// A method of the variables or of a message's headers.
std::optional<Expression> looked_up(Op collection, const Invocation& call, const Arguments& arguments) {
  if (arguments.empty() || arguments[0].op != Op::constant) return std::nullopt;
  Expression entry = fact(collection, text_of(arguments[0].value));
  if (call.method == "ContainsKey") return is_set(entry);
  if (call.method == "[]") return entry;
  if (call.method != "GetValueOrDefault") return std::nullopt;
  return applied(Op::coalesce, {entry, arguments.size() > 1 ? arguments[1] : default_of(call.type)});
}

std::optional<Expression> function_value(const std::string& name, const Arguments& arguments) {
  if (name == "Guid.NewGuid") return fact(Op::fresh_id);
  if (arguments.size() != 1) return std::nullopt;
  if (name == "int.Parse" || name == "Int32.Parse" || name == "Convert.ToInt32")
    return applied(Op::to_number, arguments);
  if (name == "Convert.ToString") return applied(Op::to_text, arguments);
  const Expression lowered = applied(Op::lower_case, arguments);
  if (name == "bool.Parse" || name == "Convert.ToBoolean") return applied(Op::equal, {lowered, text("true")});
  if (lower(name) == "string.isnullorempty") return applied(Op::equal, {lowered, text("")});
  return std::nullopt;
}

std::optional<Expression> method_value(const std::string& method, Arguments operands) {
  static const std::map<std::string, std::pair<Op, size_t>> kMethods{{"Contains", {Op::contains, 2}},
                                                                     {"StartsWith", {Op::starts_with, 2}},
                                                                     {"EndsWith", {Op::ends_with, 2}},
                                                                     {"Equals", {Op::equal, 2}},
                                                                     {"ToString", {Op::to_text, 1}},
                                                                     {"ToLower", {Op::lower_case, 1}},
                                                                     {"ToLowerInvariant", {Op::lower_case, 1}},
                                                                     {"ToUpper", {Op::upper_case, 1}},
                                                                     {"ToUpperInvariant", {Op::upper_case, 1}}};
  const auto found = kMethods.find(method);
  if (found == kMethods.end() || found->second.second != operands.size()) return std::nullopt;
  return applied(found->second.first, std::move(operands));
}

Expression is_among(const Expression& wanted, const Arguments& items) {
  Expression any = constant(false);
  for (const Expression& item : items) any = applied(Op::either, {std::move(any), applied(Op::equal, {wanted, item})});
  return any;
}

}  // namespace

Expression value_of(const Term& term, const Location& where) {
  if (term.items) where.fail("an array is understood only before .Contains(...)");
  if (term.name.empty()) return term.value;
  if (const auto found = properties().find(term.name); found != properties().end()) return found->second;
  std::vector<std::string> names;
  for (const auto& [name, value] : properties()) names.push_back(name);
  const std::string hint = suggestion(term.name, names);
  where.fail(fmt::format("\"{}\" is not understood", term.name),
             hint.starts_with("did you mean")
                 ? hint
                 : "an expression can use the status, method, path, headers and variables");
}

Term invoked(const Term& target, const Invocation& call, const std::set<std::string>& response_variables,
             const Location& where) {
  static const std::map<std::string, Op> kCollections{{"context.Variables", Op::variable},
                                                      {"context.Request.Headers", Op::request_header},
                                                      {"context.Response.Headers", Op::response_header}};
  Arguments arguments;
  bool ignores_case = false;
  for (const Term& argument : call.arguments) {
    ignores_case |= argument.name.ends_with("IgnoreCase");
    if (!argument.name.starts_with("StringComparison.")) arguments.push_back(value_of(argument, where));
  }
  std::optional<Expression> result = function_value(target.name + "." + call.method, arguments);
  if (const auto collection = kCollections.find(target.name); collection != kCollections.end()) {
    result = looked_up(collection->second, call, arguments);
    const bool is_response =
        result && collection->second == Op::variable && response_variables.contains(text_of(arguments[0].value));
    if (is_response) return call.method == "ContainsKey" ? term_of(constant(true)) : Term{"context.Response"};
  } else if (target.items && call.method == "Contains" && arguments.size() == 1) {
    result = is_among(arguments[0], *target.items);
  } else if (!result) {
    arguments.insert(arguments.begin(), value_of(target, where));
    for (Expression& operand : arguments) operand = ignores_case ? applied(Op::lower_case, {operand}) : operand;
    result = method_value(call.method, std::move(arguments));
  }
  if (!result)
    where.fail(fmt::format("this use of {} is not understood", call.method), "write the expression without it");
  return term_of(*result);
}

}  // namespace faultdrill::gateway::apim
