#pragma once

#include "common/config/route_pattern.hpp"
#include "common/history/secrets.hpp"
#include "common/net/http.hpp"
#include "runner/init/draft.hpp"

// From requests to the routes that take them.
namespace faultdrill::init {

/// The request's method and path, with `{name}` for a segment that holds an argument's token, and `{id}` for one that
/// holds another token, a UUID or a secret.
std::string route_of(const HttpMessage& request, const Json& arguments, const Secrets& secrets);

/// The route with a parameter for each segment in which it differs from the most alike of an earlier call's routes.
std::string widened(const std::string& route, const std::vector<std::string>& earlier);

RoutePattern pattern_of(const std::string& route);

}  // namespace faultdrill::init
