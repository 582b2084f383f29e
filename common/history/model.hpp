#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/base/time.hpp"
#include "common/config/node.hpp"

namespace faultdrill {

/// What the embedded gateway's policies amount to, worked out from their files. Reports show it; checks never read it.
struct ModelInfo {
  /// The most that one call can cost, over all the layers.
  struct WorstCase {
    std::string tool;
    int attempts = 1;
    /// Empty if nothing bounds it.
    std::optional<Duration> elapsed;
    /// Whether `elapsed` holds for a body that drips, too.
    bool bounds_body = true;
    /// Each layer that retries, with its attempts, if several do.
    std::vector<std::string> multiplying;
  };

  /// The vendors' policies that are modelled.
  std::vector<std::string> policies;
  std::vector<std::string> assumptions;
  std::vector<std::string> ignored;
  /// Empty for a single layer.
  std::vector<WorstCase> worst_cases;

  [[nodiscard]] bool empty() const { return policies.empty() && worst_cases.empty(); }
};

Json model_json(const ModelInfo& model);
ModelInfo read_model(const Node& node);

}  // namespace faultdrill
