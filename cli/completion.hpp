#pragma once

#include <string>

#include "cli/commands.hpp"

namespace CLI {
class App;
}

namespace faultdrill {

/// Prints a script for `bash` or `zsh` that completes the commands and options of `app`.
ExitCode completion_command(const CLI::App& app, const std::string& shell);

}  // namespace faultdrill
