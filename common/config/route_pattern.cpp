#include "common/config/route_pattern.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/base/text.hpp"
#include "common/config/values.hpp"

namespace faultdrill {
namespace {

using Piece = RoutePattern::Piece;
constexpr std::string_view kExample = "write a method and a path, as in GET /invoices/{id}";
constexpr int kMostSegments = 256;

Piece parse_piece(std::string_view text, const Node& node) {
  const size_t open = text.find('{');
  const size_t close = text.find('}');
  if (open == std::string_view::npos && close == std::string_view::npos) return {percent_decoded(text)};
  if (close == std::string_view::npos || close <= open + 1 || open != text.rfind('{') || close != text.rfind('}')) {
    node.fail("a path segment holds at most one parameter, in single braces", kExample);
  }
  return {percent_decoded(text.substr(0, open)), std::string(text.substr(open + 1, close - open - 1)),
          percent_decoded(text.substr(close + 1))};
}

bool match_piece(const Piece& piece, std::string_view text, Pairs& parameters) {
  if (piece.parameter.empty()) return text == piece.prefix;
  const size_t fixed = piece.prefix.size() + piece.suffix.size();
  if (text.size() <= fixed || !text.starts_with(piece.prefix) || !text.ends_with(piece.suffix)) return false;
  parameters.push_back({piece.parameter, std::string(text.substr(piece.prefix.size(), text.size() - fixed))});
  return true;
}

// Colons and the like mean something to servers, so literal text is escaped only where it must be.
std::string literal_in_path(std::string_view literal) {
  std::string text = percent_encoded(literal);
  if (text.size() == literal.size()) return text;
  for (const std::string_view kept : {":", "@", "$", ",", ";", "=", "(", ")", "'", "!", "+"}) {
    replace_all(text, percent_encoded(kept), kept);
  }
  return text;
}

}  // namespace

RoutePattern::RoutePattern(const Node& node) {
  const std::string written(trim(read_text(node)));
  const size_t space = written.find_first_of(" \t");
  if (space == std::string::npos) node.fail("a route needs a method and a path", kExample);
  method_ = upper(written.substr(0, space));
  const std::vector<std::string> methods{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "QUERY", "*"};
  if (std::ranges::count(methods, method_) == 0) node.fail("unknown method " + method_, suggestion(method_, methods));
  const std::string_view target = trim(std::string_view(written).substr(space));
  if (!target.starts_with('/')) node.fail("a route's path starts with /", kExample);
  if (std::ranges::count(path_of(target), '/') > kMostSegments)
    node.fail("this route passes the limit of " + std::to_string(kMostSegments) + " segments", kExample);
  text_ = method_ + " " + std::string(target);

  std::vector<std::string_view> segments = split(path_of(target).substr(1), '/');
  takes_rest_ = segments.back() == "*";
  if (takes_rest_) segments.pop_back();
  for (const std::string_view segment : segments) {
    if (segment.starts_with(':')) node.fail("a parameter goes in braces, not after a colon", kExample);
    segments_.push_back(parse_piece(segment, node));
  }
  for (const auto& [name, value] : parse_form(query_of(target))) query_.push_back({name, parse_piece(value, node)});
}

std::optional<Pairs> RoutePattern::match(std::string_view method, std::string_view target) const {
  if (method_ != method && method_ != "*" && (method != "HEAD" || method_ != "GET")) return std::nullopt;
  Pairs parameters;
  std::string_view rest = path_of(target);
  for (const Piece& piece : segments_) {
    if (!rest.starts_with('/')) return std::nullopt;
    const std::string_view segment = rest.substr(1, rest.find('/', 1) - 1);
    if (!match_piece(piece, percent_decoded(segment), parameters)) return std::nullopt;
    rest.remove_prefix(segment.size() + 1);
  }
  if (!rest.empty() && !takes_rest_) return std::nullopt;
  if (query_.empty()) return parameters;

  const Pairs given = parse_form(query_of(target));
  for (const auto& [name, piece] : query_) {
    const std::string* value = find_value(given, name);
    if (!value || !match_piece(piece, *value, parameters)) return std::nullopt;
  }
  return parameters;
}

RoutePattern::Filled RoutePattern::fill(const Json& arguments) const {
  Json rest = arguments.is_object() ? arguments : Json::object();
  const auto value = [&](const Piece& piece) {
    rest.erase(piece.parameter);
    return arguments.contains(piece.parameter) ? json_text(arguments[piece.parameter]) : "";
  };
  std::string target;
  for (const Piece& piece : segments_) {
    target += "/" + literal_in_path(piece.prefix) + percent_encoded(value(piece)) + literal_in_path(piece.suffix);
  }
  if (takes_rest_) target += '/';
  Pairs query;
  for (const auto& [name, piece] : query_) query.push_back({name, piece.prefix + value(piece) + piece.suffix});
  const bool takes_body = method_ != "DELETE" && effect_of_method(method_) != Effect::read;
  if (!takes_body) {
    for (const auto& [name, argument] : rest.items()) query.push_back({name, json_text(argument)});
  }
  return {query.empty() ? target : target + "?" + encode_form(query), takes_body ? dump_json(rest) : ""};
}

std::vector<std::string> RoutePattern::parameters() const {
  std::vector<std::string> names;
  for (const Piece& piece : segments_) names.push_back(piece.parameter);
  for (const QueryPiece& piece : query_) names.push_back(piece.value.parameter);
  std::erase(names, "");
  return names;
}

size_t RoutePattern::specificity() const {
  size_t literals = query_.size();
  for (const Piece& piece : segments_) {
    literals += piece.parameter.empty() ? 3 : 1 + (piece.prefix.size() + piece.suffix.size() > 0);
  }
  return literals * 8 + (takes_rest_ ? 0 : 4) + (method_ == "*" ? 0 : 2) + (method_ == "HEAD");
}

}  // namespace faultdrill
