#pragma once

#include <future>
#include <optional>
#include <string>
#include <vector>

#include "common/config/route_pattern.hpp"
#include "fakebackend/faults/script.hpp"

namespace faultdrill {

class OpenApi;

struct Route {
  RoutePattern match;
  Role role = Role::attempt;
  /// The tool whose `backend` or `lookup` route this is.
  std::string tool;
  /// Empty if it follows each request's method.
  std::optional<Effect> effect;
  /// For a lookup, the answer when the write is found.
  Answer respond;
  Answer missing;
  /// The header or body field that writes are deduplicated on, or empty.
  std::string idempotency;
  std::vector<std::string> volatile_fields;
  /// Whether the ledger must be able to find its writes again.
  bool has_lookup = false;
  Script script;
  /// The same route under other base paths.
  std::vector<RoutePattern> aliases;
  /// The answer that an OpenAPI file gives, if any. `respond` is laid over it.
  std::shared_future<Answer> described;
  /// A supporting route with a `respond`, which is not passed on to an upstream.
  bool answers_itself = false;

  /// Whether a request with that method is a write for the ledger.
  [[nodiscard]] bool commits(std::string_view method) const {
    return role == Role::attempt && effect.value_or(effect_of_method(method)) != Effect::read;
  }
};

inline constexpr std::string_view kUsualIdempotency = "Idempotency-Key";

/// The keys that a tool in a stack file and a route in a serve file share.
std::vector<Field> route_fields();
/// The route, and then its lookup if it has one.
std::vector<Route> read_route_fields(const Fields& fields, const Node& pattern, const OpenApi& api);

extern const FieldTable kSupportRouteFields;
/// `GET /health` or `{match, respond}`.
Route read_support_route(const Node& node, const OpenApi& api);
Route read_support_route(const Node& node);

}  // namespace faultdrill
