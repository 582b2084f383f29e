#pragma once

#include <set>

#include "common/history/index.hpp"

namespace faultdrill {

/// When a breaker that keeps its promise opens. Real ones differ in their buckets, in `>` against `>=` and in whether
/// they count calls in flight, so there is a span: not before `earliest`, and by `latest`. kForever means never.
struct Opening {
  Time earliest = kForever;
  Time latest = kForever;
};

/// `calls` are those of every tool in one launch of the stack. `counting` is calls or attempts. Where calls
/// reach several backends, there may be one breaker or one for each, and the span covers both.
Opening promised_opening(const ToolInfo& tool, const BreakerPromise& promise, BreakerCounts counting,
                         const Calls& calls);

/// Those at which the calls met a fault.
std::set<std::string_view> backends_reached(const Calls& calls);

/// The promised threshold in words.
std::string describe_threshold(const BreakerPromise& promise);

}  // namespace faultdrill
