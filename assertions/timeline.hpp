#pragma once

#include "assertions/verdict.hpp"
#include "common/history/index.hpp"

namespace faultdrill {

/// How a call ended, as in `isError: Service unavailable`.
std::string describe_answer(const Call& call);
/// Why a call that is Call::unreadable() cannot be judged.
std::string why_unreadable(const Call& call);
/// What became of a request, as in `503, Retry-After 2 s`.
std::string describe_response(const Attempt& attempt);

// Each gives a short list in order of time. A long one loses its middle.
/// The call with these of its attempts.
Evidence timeline(const Call& call, const Attempts& attempts);
Evidence timeline(const Call& call);
/// With its lookups.
Evidence timeline(const Intent& intent);
/// A line for each call.
Evidence overview(const Calls& calls);
Evidence arrivals(const Attempts& attempts);

}  // namespace faultdrill
