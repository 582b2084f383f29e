#include "runner/init/routes.hpp"

#include <fmt/format.h>

#include "common/base/pattern.hpp"

namespace faultdrill::init {
namespace {

std::string shape_of(const std::string& route) {
  static const Pattern kParameter(R"(\{[^}]*\})");
  return kParameter.replace(route, "{}");
}

bool holds_token(std::string_view text) {
  static const Pattern kToken("fd[0-9a-f]{10}|7[0-9]{8}|[0-9a-f]{16}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}");
  return kToken.found_in(text);
}

/// Each value that holds a token, under its property's name.
void collect_tokens(const std::string& name, const Json& value, Pairs& found) {
  if (!value.is_structured()) {
    if (holds_token(json_text(value))) found.push_back({name, json_text(value)});
    return;
  }
  for (const auto& [key, item] : value.items()) collect_tokens(value.is_object() ? key : name, item, found);
}

/// Escapes what a route or YAML would read otherwise.
std::string literal(std::string_view text, bool starts_segment) {
  std::string escaped = percent_encoded(text);
  for (const std::string_view kept : {":", "@", "$", ",", "=", "(", ")"})
    replace_all(escaped, percent_encoded(kept), kept);
  return starts_segment && escaped.starts_with(':') ? "%3A" + escaped.substr(1) : escaped;
}

/// `{name}`, numbered if the route has one already.
std::string new_parameter(std::string_view route, const std::string& name) {
  static const Pattern kUnsafe(R"([^\w-])");
  const std::string stem = name.empty() ? "id" : kUnsafe.replace(name, "_");
  std::string parameter = "{" + stem + "}";
  for (int count = 2; contains(route, parameter); ++count) parameter = fmt::format("{{{}{}}}", stem, count);
  return parameter;
}

std::string segment_for(const std::string& text, const Pairs& tokens, std::string_view route) {
  const Pair* best = nullptr;
  const auto rank = [&](const Pair& token) {
    return std::pair(token.value.size(), !contains(route, "{" + token.name + "}"));
  };
  for (const Pair& token : tokens) {
    if (contains(text, token.value) && (!best || rank(token) > rank(*best))) best = &token;
  }
  if (!best) return holds_token(text) ? new_parameter(route, "id") : literal(text, true);
  const std::string before = text.substr(0, text.find(best->value));
  const std::string after = text.substr(before.size() + best->value.size());
  const std::string parameter = new_parameter(route, best->name);
  return holds_token(before + " " + after) ? parameter : literal(before, true) + parameter + literal(after, false);
}

}  // namespace

bool ByShape::operator()(const std::string& left, const std::string& right) const {
  return shape_of(left) < shape_of(right);
}

RoutePattern pattern_of(const std::string& route) { return RoutePattern(scalar_node(route)); }

std::string route_of(const HttpMessage& request, const Json& arguments, const Secrets& secrets) {
  static const Pattern kMethod("^(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|QUERY)$");
  Pairs tokens;
  collect_tokens("", arguments, tokens);
  std::string route = kMethod.found_in(request.method) ? request.method + " " : "* ";
  const std::string_view path = path_of(request.target);
  for (const std::string_view segment : split(path.substr(path.starts_with('/') ? 1 : 0), '/')) {
    const std::string text = percent_decoded(segment);
    const bool is_secret = secrets.excerpt(text, text.size()) != text;
    route += "/" + (is_secret ? new_parameter(route, "id") : segment_for(text, tokens, route));
  }
  return route;
}

std::string widened(const std::string& route, const std::vector<std::string>& earlier) {
  const std::vector<std::string_view> parts = split(route, '/');
  std::string best = route;
  // Routes that differ in more segments than this are different routes.
  size_t fewest = 3;
  for (const std::string& other : earlier) {
    const std::vector<std::string_view> theirs = split(other, '/');
    if (theirs.size() != parts.size() || theirs[0] != parts[0]) continue;
    std::string wide(parts[0]);
    size_t changes = 0;
    for (size_t place = 1; place < parts.size(); ++place) {
      const bool differs = parts[place] != theirs[place];
      changes += differs ? 1 : 0;
      wide += "/" + (differs ? new_parameter(route + wide, "id") : std::string(parts[place]));
    }
    if (changes < fewest) std::tie(best, fewest) = std::pair(wide, changes);
  }
  return best;
}

}  // namespace faultdrill::init
