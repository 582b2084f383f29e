#pragma once

#include <filesystem>

#include "common/config/node.hpp"

namespace faultdrill {

/// UTF-8 text without its byte order mark, and with \n for each line end. Throws Error.
std::shared_ptr<const Source> make_source(std::string name, std::string text);

/// Reads YAML or JSON in UTF-8. `name` is what errors call it. Throws Error.
Node parse_document(std::string name, std::string text);
Node load_document(const std::filesystem::path& path);

/// The two syntaxes behind parse_document.
Node parse_yaml_document(const std::shared_ptr<const Source>& source);
Node parse_json_document(const std::shared_ptr<const Source>& source);

}  // namespace faultdrill
