#include "fakebackend/tying.hpp"

#include <algorithm>

namespace faultdrill {
namespace {

Id find_token(const HttpMessage& request, const std::vector<RouteMatch>& matches, const IntentTable& intents) {
  if (const Id intent = intents.find_token(request.target)) return intent;
  if (const Id intent = intents.find_token(request.body)) return intent;
  for (const Pair& header : request.headers) {
    // A key that is wrongly shared between intents must not merge them.
    const auto is_key = [&](const RouteMatch& match) {
      return equal_ignoring_case(match.route->idempotency, header.name);
    };
    if (std::ranges::any_of(matches, is_key)) continue;
    if (const Id intent = intents.find_token(header.value)) return intent;
  }
  return 0;
}

}  // namespace

TiedRequest tie_request(const HttpMessage& request, const Router& router, IntentTable& intents, Time now) {
  std::vector<RouteMatch> matches = router.match(request);
  const auto route_of = [&](std::string_view tool) {
    return std::ranges::find_if(matches, [&](const RouteMatch& match) { return match.route->tool == tool; });
  };
  TiedRequest tied;
  const auto tie_by = [&](Tie how, Id intent) {
    if (intent != 0) tied = {intent, how};
    return intent != 0;
  };
  // `GET /invoices/health` listed as a supporting route is not an attempt on `GET /invoices/{id}`.
  const bool is_support = !matches.empty() && matches.front().route->role == Role::support;
  if (!intents.empty() && !tie_by(Tie::token, find_token(request, matches, intents)) &&
      !tie_by(Tie::trace, intents.find_trace(request.header("traceparent"))) && !is_support) {
    tie_by(Tie::alone, intents.find_alone(now, [&](std::string_view tool) { return route_of(tool) != matches.end(); }));
  }
  if (matches.empty()) return tied;

  const auto own = tied.intent == 0 || is_support ? matches.begin() : route_of(intents[tied.intent].tool);
  tied.match = std::move(own == matches.end() ? matches.front() : *own);
  tied.role = tied.match.route->role;
  // Another tool's route is, for this intent, one more step on the way.
  if (own == matches.end() && tied.role == Role::attempt) tied.role = Role::support;
  return tied;
}

}  // namespace faultdrill
