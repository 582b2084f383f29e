#pragma once

#include "driver/connection.hpp"
#include "runner/init/draft.hpp"
#include "runner/init/options.hpp"

namespace faultdrill::init {

/// The server's tools with their arguments, in the order in which to call them: the likeliest read of the backend
/// first. Those that may not be called are left out already. Throws Error if that is all of them.
std::vector<ToolDraft> drafts_of(const Connection& connection, const Options& options);

}  // namespace faultdrill::init
