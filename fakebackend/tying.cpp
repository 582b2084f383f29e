#include "fakebackend/tying.hpp"

#include <algorithm>

#include "common/history/argument_values.hpp"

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

/// Only a tool's own routes take a request on the grounds that no other call is open.
TiedRequest tie_to_recorded_call(const HttpMessage& request, const std::vector<RouteMatch>& matches, bool is_support,
                                 const ReplayedCalls& replayed) {
  if (replayed.empty()) return {};
  std::vector<std::string> routes_of;
  for (const RouteMatch& match : matches) routes_of.push_back(match.route->tool);
  const auto [intent, tie] = replayed.find(searchable_text(request.target, request.body), routes_of);
  if ((is_support || matches.empty()) && tie != Tie::arguments) return {};
  return {intent, tie};
}

/// What is left of such a tie while a call that was not recorded is open too.
TiedRequest beside_an_open_call(const TiedRequest& tied, const IntentTable& intents) {
  // That call's fixed arguments may be those of a recorded call that has ended.
  if (tied.intent != 0 && !intents[tied.intent].call_open) return {};
  if (tied.tie == Tie::alone) return {0, Tie::ambiguous};
  return tied;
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
      !tie_by(Tie::trace, intents.find_trace(request.header("traceparent")))) {
    const auto could_send = [&](std::string_view tool) { return route_of(tool) != matches.end(); };
    const Id alone = is_support ? 0 : intents.find_alone(now, could_send);
    tied = tie_to_recorded_call(request, matches, is_support, intents.replayed());
    if (alone != 0 && intents[alone].call_open) tied = beside_an_open_call(tied, intents);
    if (tied.tie == Tie::none) tie_by(Tie::alone, alone);
  }
  if (matches.empty()) return tied;

  const auto own = tied.intent == 0 || is_support ? matches.begin() : route_of(intents[tied.intent].tool);
  tied.match = std::move(own == matches.end() ? matches.front() : *own);
  tied.role = tied.match.route->role;
  // Another tool's route is, for this intent, one more step on the way.
  if (own == matches.end() && tied.role == Role::attempt) {
    tied.role = Role::support;
    intents.replayed().note_step(intents[tied.intent].tool, tied.match.route->tool);
  }
  return tied;
}

}  // namespace faultdrill
