#pragma once

#include "gateway/importers/apim/backends.hpp"
#include "gateway/importers/apim/translator.hpp"

namespace faultdrill::gateway::apim {

/// Gives each target its backend resource, if there is one, and one of the gateway's own backends: by name, or else in
/// order. No URL from a policy is ever used as an address. `chosen` names the resource of the unnamed target.
std::vector<Destination> route_targets(const std::vector<Target>& targets, const std::vector<Backend>& resources,
                                       const Node* chosen, Surroundings& around, Layer& layer);

}  // namespace faultdrill::gateway::apim
