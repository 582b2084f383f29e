#pragma once

#include "runner/init/draft.hpp"

namespace faultdrill::init {

/// The rest of the stack file: `tools`, `routes`, and a pointer to `promises`.
std::string draft_text(const Draft& draft);

}  // namespace faultdrill::init
