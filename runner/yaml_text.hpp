#pragma once

#include <string>
#include <string_view>

#include "common/base/json.hpp"

// Writing YAML in which a server's words stay text.
namespace faultdrill {

/// A key or a string, quoted unless it reads the same without.
std::string yaml_string(std::string_view text);
/// A value on one line.
std::string yaml_flow(const Json& value);
/// Whole lines of comment.
std::string yaml_comment(std::string_view indent, std::string_view text);

/// Text in which nothing is taken for a placeholder.
std::string without_placeholders(std::string text);
/// The same for each string in a value.
Json without_placeholders(Json value);

}  // namespace faultdrill
