#include "fakebackend/control/dispatch.hpp"

#include <fmt/format.h>

namespace faultdrill::control {
namespace {

// A misspelt `session` must not steer the default session.
void add_query(Ask& ask, const Endpoint& endpoint, std::string_view target) {
  for (Pair& pair : parse_form(query_of(target))) {
    if (std::ranges::count(endpoint.query, pair.name) == 0) {
      throw Rejection(400,
                      fmt::format("{} has no parameter \"{}\"; {}", endpoint.route, pair.name,
                                  endpoint.query.empty() ? "it takes none" : suggestion(pair.name, endpoint.query)));
    }
    ask.parameters.push_back(std::move(pair));
  }
}

HttpMessage answer(Api& api, const Access& access, const HttpMessage& request) {
  std::vector<std::string> routes;
  std::vector<std::string> other_methods;
  for (const Endpoint& endpoint : endpoints()) {
    const RoutePattern pattern(scalar_node(routes.emplace_back(endpoint.route)));
    auto parameters = pattern.match(request.method, request.target);
    if (!parameters) {
      if (pattern.match(pattern.method(), request.target)) other_methods.push_back(pattern.method());
      continue;
    }
    if (!endpoint.open) access.require_token(request);
    if (const std::string_view body = trim(request.body); !endpoint.body && !body.empty() && body != "{}")
      throw Rejection(400, endpoint.route + " takes no body; its parameters go in the query");
    Ask ask{api, std::move(*parameters), request.body};
    add_query(ask, endpoint, request.target);
    return endpoint.answer(ask);
  }
  if (other_methods.empty()) {
    const std::string asked = request.method + " " + shortened(path_of(request.target), 100);
    throw Rejection(404, fmt::format("the control API has no {}; the nearest is {}", asked, nearest(asked, routes)));
  }
  HttpMessage response = error_response(405, "this path takes " + join(other_methods, " or "));
  response.headers.push_back({"Allow", join(other_methods, ", ")});
  return response;
}

}  // namespace

HttpMessage dispatch(Api& api, const Access& access, const HttpMessage& request, std::string_view local_host) {
  try {
    access.require_own_site(request, local_host);
    return answer(api, access, request);
  } catch (const Rejection& rejection) {
    HttpMessage response = error_response(rejection.status, rejection.what());
    if (rejection.status == 401) response.headers.push_back({"WWW-Authenticate", "Bearer"});
    return response;
  } catch (const Error& error) {
    return error_response(400, error.what());
  } catch (const std::exception& error) {
    return error_response(500, error.what());
  }
}

}  // namespace faultdrill::control
