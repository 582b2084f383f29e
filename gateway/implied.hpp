#pragma once

#include "gateway/layer.hpp"

// The promises that policies imply. They leave Retry-After and the safety of writes to the checks' own defaults: a
// policy that ignores the one or repeats the other is not excused by saying so.
namespace faultdrill::gateway {

struct Implied {
  /// As a stack file would give them.
  Node promises;
  /// Why a breaker is not among them, if the layers have one.
  std::string gap;
};

Implied implied_promises(const std::vector<Layer>& layers, const Tool& tool);

/// The stack file's own promises laid over the implied ones, without those that they contradict.
Node with_written(Node implied, const Node& written);

}  // namespace faultdrill::gateway
