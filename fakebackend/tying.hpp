#pragma once

#include "common/history/intent_table.hpp"
#include "fakebackend/router.hpp"

namespace faultdrill {

/// Whose request it is, and what it is to them.
struct TiedRequest {
  Id intent = 0;
  Tie tie = Tie::none;
  Role role = Role::unrouted;
  /// Its route is null if the request is unrouted.
  RouteMatch match;
};

TiedRequest tie_request(const HttpMessage& request, const Router& router, IntentTable& intents, Time now);

}  // namespace faultdrill
