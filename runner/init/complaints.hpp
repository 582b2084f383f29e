#pragma once

#include "common/base/json.hpp"

namespace faultdrill::init {

/// The answer with the fields that a tool's complaint asks for, in the words of zod or of a Python KeyError.
/// Null if it asks for nothing new.
Json mended_answer(const Json& answer, std::string_view complaint);

}  // namespace faultdrill::init
