#pragma once

#include <filesystem>

#include "common/config/node.hpp"

namespace faultdrill {

/// Reads YAML or JSON in UTF-8. `name` is what errors call it. Throws Error.
Node parse_document(std::string name, std::string text);
Node load_document(const std::filesystem::path& path);

/// The two syntaxes behind parse_document.
Node parse_yaml_document(const std::shared_ptr<const Source>& source);
Node parse_json_document(const std::shared_ptr<const Source>& source);

}  // namespace faultdrill
