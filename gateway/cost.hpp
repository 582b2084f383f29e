#pragma once

#include <limits>
#include <span>

#include "gateway/layer.hpp"

// Upper bounds on what one call can cost, worked out from the policies without running them.
namespace faultdrill::gateway {

inline constexpr double kUnbounded = std::numeric_limits<double>::infinity();

/// By default, that of one bare attempt.
struct Cost {
  /// A loop of retries.
  struct Retries {
    Backoff backoff;
    int attempts = 1;
  };

  double attempts = 1;
  /// In seconds: if each body follows its headers at once, and if it drips.
  double elapsed = kUnbounded;
  double dripped = kUnbounded;
  /// Whether the headers can come out long before the end of the body.
  bool early_head = true;
  std::vector<Retries> retries;

  /// The bound that holds for any body, or failing that the one for a prompt body.
  [[nodiscard]] double longest() const { return dripped < kUnbounded ? dripped : elapsed; }
  [[nodiscard]] int whole_attempts() const { return static_cast<int>(std::min(attempts, 1e8)); }
};

/// The steps without what a request of that method cannot reach.
flow::Steps steps_for(const flow::Steps& steps, const std::string& method);

/// The cost of a call through the policy, if `inner` is that of each of its attempts.
Cost cost_of(const Policy& policy, const Tool& tool, const Cost& inner = {});
Cost cost_of(std::span<const Layer> layers, const Tool& tool);

}  // namespace faultdrill::gateway
