#include "fakebackend/router.hpp"

#include <algorithm>

namespace faultdrill {

Router::Router(std::vector<Route> routes) : routes_(std::move(routes)) {
  for (const Route& route : routes_) {
    add(route, route.match);
    for (const RoutePattern& alias : route.aliases) add(route, alias);
  }
}

void Router::add(const Route& route, const RoutePattern& pattern) {
  Branch* branch = &root_;
  for (const RoutePattern::Piece& piece : pattern.segments()) {
    std::unique_ptr<Branch>& next = piece.parameter.empty() ? branch->literals[piece.prefix] : branch->parameter;
    if (!next) next = std::make_unique<Branch>();
    branch = next.get();
  }
  branch->routes.emplace_back(&route, &pattern);
}

void Router::collect(const Branch& branch, std::string_view rest, const HttpMessage& request,
                     std::vector<RouteMatch>& found) {
  for (const auto& [route, pattern] : branch.routes) {
    if (!rest.empty() && !pattern->takes_rest()) continue;
    if (auto parameters = pattern->match(request.method, request.target))
      found.push_back({route, std::move(*parameters), pattern->specificity()});
  }
  if (rest.empty()) return;
  const std::string_view segment = rest.substr(1, rest.find('/', 1) - 1);
  rest.remove_prefix(segment.size() + 1);
  const auto next = branch.literals.empty() ? branch.literals.end() : branch.literals.find(percent_decoded(segment));
  if (next != branch.literals.end()) collect(*next->second, rest, request, found);
  if (branch.parameter) collect(*branch.parameter, rest, request, found);
}

std::vector<RouteMatch> Router::match(const HttpMessage& request) const {
  std::vector<RouteMatch> found;
  collect(root_, path_of(request.target), request, found);
  std::ranges::sort(found, [](const RouteMatch& left, const RouteMatch& right) {
    return std::pair(right.specificity, left.route) < std::pair(left.specificity, right.route);
  });
  return found;
}

std::string Router::nearest_route(const HttpMessage& request) const {
  const std::string asked = request.method + " " + std::string(path_of(request.target));
  if (const std::string* known = nearest_.find(asked)) return *known;
  std::vector<std::string> texts;
  for (const Route& route : routes_) texts.push_back(route.match.text());
  const std::string found = nearest(asked, texts);
  return nearest_.put(asked, found, found.size(), false);
}

}  // namespace faultdrill
