#pragma once

#include "driver/stack_options.hpp"
#include "gateway/policy.hpp"

// The `stack` key of a stack file.
namespace faultdrill {

extern const FieldTable kStackFields;

StackOptions read_stack_options(const Node& node, const std::filesystem::path& folder,
                                std::vector<std::string> placeholders);
/// The layers of `stack.policy`, or none.
std::vector<gateway::Policy> read_policies(const Node& node, const std::filesystem::path& folder);

}  // namespace faultdrill
