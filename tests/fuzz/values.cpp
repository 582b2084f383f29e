#include <nlohmann/json.hpp>

#include "common/config/document.hpp"
#include "common/config/route_pattern.hpp"
#include "common/config/template.hpp"
#include "common/config/values.hpp"
#include "common/net/http.hpp"
#include "driver/reply.hpp"
#include "gateway/importers/apim/csharp.hpp"
#include "tests/fuzz/targets.hpp"

namespace faultdrill::fuzz {
namespace {

/// The first line, and the rest.
std::pair<Node, std::string> text_and_argument(std::string_view input) {
  const std::string_view first = input.substr(0, input.find('\n'));
  Node node{.kind = Node::Kind::scalar, .quoted = true};
  node.where.source = make_source("text", std::string(first));
  node.text = node.where.source->text;
  return {node, std::string(input.substr(std::min(first.size() + 1, input.size())))};
}

}  // namespace

void templates(std::string_view input) {
  const auto given = text_and_argument(input);
  const Fillings fillings = [&](std::string_view /*name*/) { return Filling{given.second}; };
  const Node& text = given.first;
  require(parse_json(Template::json(text).render(fillings)).is_string(), "a filling stays inside its JSON string");
  const Fillings plain = [](std::string_view /*name*/) { return Filling{"x"}; };
  const auto marks = [](const std::string& target) {
    return std::ranges::count_if(target, [](char letter) { return contains("?#& \r\n", {&letter, 1}); });
  };
  const Template target = Template::url_target(text);
  require(marks(target.render(fillings)) == marks(target.render(plain)), "a filling stays inside its part of a URL");
  std::ignore = Template::shell_line(text).render(fillings);
  Template::text(text).allow_only({"token", "path.*"});
}

void durations(std::string_view input) {
  if (const auto duration = parse_duration(input)) {
    require(*duration >= 0s && *duration <= kForever, "a duration is in range");
    require(*duration > kLongestDuration || parse_duration(to_literal(*duration)) == duration, "a duration reads back");
  }
  if (const auto date = parse_http_date(input))
    require(parse_http_date(format_http_date(*date)) == date, "a date reads back");
  require(stated_wait(input).value_or(0s) >= 0s, "a stated wait is not negative");
  const Rate rate = read_rate(text_and_argument(input).first);
  require(rate.per_second() > 0 && rate.interval() >= 0s, "a rate is above zero");
}

void routes(std::string_view input) {
  const auto [text, target] = text_and_argument(input);
  if (const auto url = parse_url(target)) require(url->target.starts_with('/'), "a URL's target is a path");
  const RoutePattern route(text);
  const std::optional<Pairs> parameters = route.match(route.method(), target);
  if (!parameters) return;
  Json arguments = Json::object();
  for (const Pair& parameter : *parameters) arguments[parameter.name] = parameter.value;
  require(route.match(route.method(), route.fill(arguments).target).has_value(), "a route takes what it fills");
}

void expressions(std::string_view input) {
  using namespace gateway;
  const auto given = text_and_argument(input);
  const Expression expression = apim::parse_value(given.first, {"response"});
  const std::array<std::optional<Value>, 5> facts{std::nullopt, Value(), Value(true), Value(503.0),
                                                  Value(given.second)};
  for (const std::optional<Value>& fact : facts) {
    const std::optional<Value> value = evaluate(expression, [&](const Expression& /*asked*/) { return fact; });
    require(value || !fact, "known facts give a value");
    if (value) text_of(*value);
  }
}

}  // namespace faultdrill::fuzz
