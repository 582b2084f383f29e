#pragma once

#include <filesystem>

#include "common/config/node.hpp"

namespace faultdrill {

/// JSON objects forget their order, so a media type gets the name of the first of its `examples` under this key.
inline constexpr std::string_view kFirstExample = "x-faultdrill-first-example";

/// An OpenAPI file and the files that it refers to as one document, in which each `$ref` to them starts with `#`.
/// Throws a located Error unless it is OpenAPI 3.
Json bundle_description(const Node& root, const std::filesystem::path& file);

/// The object that a chain of `$ref`s ends at, or null.
const Json& dereferenced(const Json& value, const Json& document);
/// The first `$ref` within reach of the value that leads nowhere, or nothing.
std::string find_broken_reference(const Json& value, const Json& document);

}  // namespace faultdrill
