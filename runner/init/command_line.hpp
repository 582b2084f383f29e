#pragma once

#include <filesystem>

#include "runner/init/options.hpp"

// The server's command, as it was typed in this folder.
namespace faultdrill::init {

/// A shell line that does the same from the stack file's folder, where commands start. One word with spaces in it is
/// a shell line already.
std::string shell_line_for(const std::vector<std::string>& words, const Options& options);

/// The names of variables that may hold a URL, in the source files that the command names.
std::vector<std::string> url_variables_in(const std::vector<std::string>& words);

/// The stack file's folder, absolute and without links.
std::filesystem::path folder_of(const Options& options);

}  // namespace faultdrill::init
