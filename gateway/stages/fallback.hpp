#pragma once

#include "gateway/job.hpp"

namespace faultdrill::gateway {

/// What to try when the backend fails, in this order. With none, the call is reported unavailable.
struct FallbackOptions {
  /// The second backend's name, where it stands in the policy.
  std::optional<Node> backend;
  bool stale = false;
  std::optional<std::string> json;
  bool label = true;
};

extern const FieldTable kFallbackFields;
FallbackOptions read_fallback(const Node& node);

/// Goes on to a second backend, but not with a call that the first refused or a write that it may have applied.
Next with_failover(Next next, std::string backend);
/// Answers a failed read with its last good answer, or any failed call with fixed JSON.
Next with_stand_in(Next next, const FallbackOptions& options);

}  // namespace faultdrill::gateway
