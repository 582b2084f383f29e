#pragma once

#include "driver/stack_options.hpp"

// The `stack` key of a stack file.
namespace faultdrill {

extern const FieldTable kStackFields;

StackOptions read_stack_options(const Node& node, const std::filesystem::path& folder,
                                std::vector<std::string> placeholders);
/// The layers of `stack.policy`, or none.
std::vector<Node> policy_items(const Node& node);

}  // namespace faultdrill
