#pragma once

#include "common/config/fields.hpp"
#include "driver/stack_options.hpp"

// What `protocol: agent` adds to the stack section.
namespace faultdrill {

/// The variables that lead the usual SDKs to the scripted model, and turn their tracing off.
std::vector<StackOptions::Named> model_variables();

/// Reads how the program gets its prompt.
void read_prompting(const Fields& stack, std::vector<std::string> placeholders, StackOptions& options);

}  // namespace faultdrill
