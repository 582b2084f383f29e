#pragma once

#include "gateway/importers/policy_file.hpp"

namespace faultdrill::gateway {

/// The keys of an item of `stack.policy`: those of a policy, or `file` and its options.
extern const FieldTable kLayerFields;

/// Each item is a policy, a file of any known kind, or a map with `file` and options. Throws a located Error.
std::vector<Layer> read_layers(const std::vector<Node>& items, Surroundings& around);

}  // namespace faultdrill::gateway
