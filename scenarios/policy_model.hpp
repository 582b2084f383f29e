#pragma once

#include "common/history/run_info.hpp"
#include "gateway/layer.hpp"

// What the embedded gateway's policies add to a stack file.
namespace faultdrill {

/// What reports say about the layers.
ModelInfo describe_layers(const std::vector<gateway::Layer>& layers, const std::vector<gateway::Tool>& tools);

/// If a layer models a vendor's policy, puts the promises that the layers imply under the tool's own.
void add_implied_promises(const std::vector<gateway::Layer>& layers, const gateway::Tool& tool, ToolInfo& info,
                          ModelInfo& model);

}  // namespace faultdrill
