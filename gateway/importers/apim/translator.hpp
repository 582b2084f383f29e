#pragma once

#include "gateway/importers/apim/elements.hpp"

namespace faultdrill::gateway::apim {

/// A backend that the policy sends to.
struct Target {
  /// A backend-id or a base-url. Empty for the one that serves until the policy sets another.
  std::string name;
  bool is_url = false;
  Location where;
};

struct Translation {
  /// Without its destinations.
  flow::Flow flow;
  /// In the order of their use.
  std::vector<Target> targets;
};

/// Adds its assumptions to the layer, and what it ignores. Throws a located Error.
Translation translate_sections(const Sections& sections, Tier tier, Layer& layer);

}  // namespace faultdrill::gateway::apim
