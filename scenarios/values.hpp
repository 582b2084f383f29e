#pragma once

#include <span>

#include "common/history/promises.hpp"

// The placeholders of scenario files. They let one scenario fit any stack's promises.
namespace faultdrill {

struct ScenarioFacts {
  const Promises& promises;
  /// The longest wait that the stack has been seen to choose before a first retry.
  Duration own_wait{};
  size_t backends = 1;
};

struct ScenarioValue {
  std::string_view name;
  std::string_view help;
  Node (*compute)(const ScenarioFacts&);
};

std::span<const ScenarioValue> scenario_values();

/// The node with its placeholders filled in. `each` may be null. Those in a scripted answer are left for the backend.
Node with_values(Node node, const ScenarioFacts& facts, const Node* each);

}  // namespace faultdrill
