#pragma once

#include "common/base/json.hpp"
#include "common/base/url.hpp"

// Properties of an input schema that are marked `x-mcp-header`.
namespace faultdrill {

/// Adds an `Mcp-Param-*` header for each marked argument that has a value.
void mirror_in_headers(const Json& schema, const Json& arguments, Pairs& headers);

/// What is wrong with the marks, or nothing.
std::string flaw_in_header_marks(const Json& schema);

}  // namespace faultdrill
