#pragma once

#include "cli/commands.hpp"
#include "runner/plan.hpp"

// What the commands that start a stack share.
namespace faultdrill {

/// The file that `-c` names, or else the usual one in this folder. Throws Error.
StackFile load_stack_file(const std::string& given);
/// Throws Error on a name that is not a check.
RunOptions run_options(const RunArguments& arguments);

}  // namespace faultdrill
