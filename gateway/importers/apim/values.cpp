#include "gateway/importers/apim/values.hpp"

#include <fmt/format.h>

#include "common/base/error.hpp"
#include "common/base/pattern.hpp"
#include "gateway/importers/apim/csharp.hpp"
#include "gateway/importers/settings.hpp"

namespace faultdrill::gateway::apim {
namespace {

using Op = Expression::Op;

void require_named_values(const Node& value) {
  static const Pattern kNamedValue(R"(\{\{([\w.-]+)\}\})");
  if (const auto found = kNamedValue.search(value.text); !found.empty()) {
    value.fail(fmt::format("the named value {} is not known", found[0]),
               fmt::format("give it with {{file: FILE, named_values: {{{}: VALUE}}}}", found[1]));
  }
}

}  // namespace

Values::Values(const Sections& sections, std::set<std::string> response_variables)
    : response_variables_(std::move(response_variables)) {
  for (const XmlElement& section : sections) {
    for_each_element(section, [this](const XmlElement& element) {
      if (element.name == "set-variable")
        assignments_.emplace(required(element.attributes, "name").text, required(element.attributes, "value"));
    });
  }
}

Expression Values::parsed(const Node& value) const {
  try {
    return parse_value(value, response_variables_);
  } catch (const Error&) {
    require_named_values(value);
    throw;
  }
}

Expression Values::expression(const Node& value) {
  Expression result = parsed(value);
  result.for_each([this](const Expression& part) {
    if (part.op == Op::variable) needed_.insert(text_of(part.value));
  });
  return result;
}

std::optional<Expression> Values::if_understood(const Node& value) {
  try {
    const Expression result = parsed(value);
    // Its variables may be set by something that is not understood.
    bool has_variable = false;
    result.for_each([&](const Expression& part) { has_variable |= part.op == Op::variable; });
    return has_variable ? std::nullopt : std::optional(result);
  } catch (const Error&) {
    return std::nullopt;
  }
}

Expression Values::condition(const XmlElement& element, std::string_view attribute) {
  const Node& value = required(element.attributes, attribute);
  require_named_values(value);
  if (is_code(value)) return expression(value);
  if (lower(value.text) != "true" && lower(value.text) != "false")
    value.fail("a condition is true, false or an expression", "write it as in @(context.Response.StatusCode >= 500)");
  return constant(read_flag(value));
}

std::optional<Node> Values::fixed(const XmlElement& element, std::string_view attribute) {
  const Node* given = setting(element.attributes, attribute);
  if (!given) return std::nullopt;
  const Facts unknown = [](const Expression& /*fact*/) { return std::nullopt; };
  const auto value = evaluate(parsed(*given), [&](const Expression& fact) -> std::optional<Value> {
    const std::string name = text_of(fact.value);
    if (fact.op != Op::variable || assignments_.count(name) > 1) return std::nullopt;
    return assignments_.contains(name) ? evaluate(parsed(assignments_.find(name)->second), unknown) : Value();
  });
  if (!value)
    given->fail(fmt::format("{} must be the same for every call to be modelled", attribute), "write a typical value");
  Node plain = *given;
  plain.text = text_of(*value);
  require_named_values(plain);
  return plain;
}

Node Values::required_fixed(const XmlElement& element, std::string_view attribute) {
  return fixed(element, required(element.attributes, attribute).key).value_or(Node());
}

bool Values::flag(const XmlElement& element, std::string_view attribute, bool by_default) {
  const std::optional<Node> value = fixed(element, attribute);
  return value ? read_flag(*value) : by_default;
}

std::optional<Duration> Values::seconds(const XmlElement& element, std::string_view attribute) {
  const std::optional<Node> value = fixed(element, attribute);
  if (!value) return std::nullopt;
  const double count = parse_number<double>(value->text).value_or(-1);
  if (!(count >= 0 && count <= to_seconds(24h)))
    value->fail(fmt::format("\"{}\" is not a number of seconds up to a day", value->text),
                "write it with no unit, as in 10");
  return from_seconds(count);
}

bool Values::add_choices(const Expression& value, std::set<std::string>& followed,
                         std::vector<std::string>& texts) const {
  constexpr size_t kMostVariables = 16;
  const auto add = [&](const Expression& each) { return add_choices(each, followed, texts); };
  const std::string text = text_of(value.value);
  if (value.op == Op::constant && !text.empty()) texts.push_back(text);
  if (value.op == Op::choice) return add(value.operands[1]) && add(value.operands[2]);
  if (value.op == Op::coalesce || value.op == Op::to_text) return std::ranges::all_of(value.operands, add);
  if (value.op != Op::variable) return value.op == Op::constant;
  if (!followed.insert(text).second) return true;
  const auto [first, last] = assignments_.equal_range(text);
  return followed.size() <= kMostVariables &&
         std::all_of(first, last, [&](const auto& assignment) { return add(parsed(assignment.second)); });
}

std::vector<std::string> Values::choices(const Node& value) {
  std::set<std::string> followed;
  std::vector<std::string> texts;
  if (!add_choices(expression(value), followed, texts) || texts.empty())
    value.fail("the backends that this can name are not known",
               R"(write each in full, as in @(... ? "primary" : "secondary"))");
  return texts;
}

void allow_attributes(const XmlElement& element, std::vector<std::string> names) {
  names.emplace_back("id");
  allow_only(element.attributes, names);
}

}  // namespace faultdrill::gateway::apim
