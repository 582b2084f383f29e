#pragma once

#include "common/base/url.hpp"

// The values of `--env`.
namespace faultdrill::init {

/// From `NAME=VALUE`, or `NAME`, which stands for `{{env.NAME}}`. Throws Error.
Pair variable_in(const std::string& text);

/// Whether a variable or a header must stay out of the file.
bool is_secret(const Pair& given);
Pairs secrets_in(const std::vector<std::string>& env);

}  // namespace faultdrill::init
