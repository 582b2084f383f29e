#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <memory>
#include <vector>

#include "fakebackend/recent.hpp"
#include "fakebackend/route.hpp"

namespace faultdrill {

struct RouteMatch {
  const Route* route = nullptr;
  Pairs parameters;
  /// Of the pattern that took the request.
  size_t specificity = 0;
};

/// Finds a request's routes in time that does not grow with their number.
class Router {
 public:
  explicit Router(std::vector<Route> routes);
  Router(const Router&) = delete;
  Router& operator=(const Router&) = delete;

  [[nodiscard]] const std::vector<Route>& routes() const { return routes_; }
  /// Every route that takes the request: the most specific first, then in the order given.
  [[nodiscard]] std::vector<RouteMatch> match(const HttpMessage& request) const;
  /// The text of the route that is most like the request.
  [[nodiscard]] std::string nearest_route(const HttpMessage& request) const;

 private:
  struct Branch {
    boost::unordered_flat_map<std::string, std::unique_ptr<Branch>> literals;
    std::unique_ptr<Branch> parameter;
    std::vector<std::pair<const Route*, const RoutePattern*>> routes;
  };

  void add(const Route& route, const RoutePattern& pattern);
  static void collect(const Branch& branch, std::string_view rest, const HttpMessage& request,
                      std::vector<RouteMatch>& found);

  std::vector<Route> routes_;
  Branch root_;
  /// The search reads every route, and a stray request tends to come again.
  mutable Recent<std::string> nearest_{1 << 20};
};

}  // namespace faultdrill
