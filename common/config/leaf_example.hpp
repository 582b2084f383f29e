#pragma once

#include <string>
#include <string_view>

#include "common/base/json.hpp"
#include "common/base/pattern.hpp"

// Strings and numbers for schema_example. Each `schema` is as SchemaParts::leaf_keywords gives it.
namespace faultdrill {

Json leaf_example(const Json& schema);
/// Whether a string or a number keeps the schema's bounds and pattern.
bool fits_leaf(const Json& value, const Json& schema);

/// Unlike other patterns, it minds letter case. Throws Error.
Pattern schema_pattern(std::string_view expression);
/// Text that a regular expression is likely to match. Each repeat is taken `stretch` times more than it must be.
std::string pattern_example(std::string_view pattern, size_t stretch);

}  // namespace faultdrill
