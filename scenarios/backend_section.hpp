#pragma once

#include <filesystem>

#include "fakebackend/backend.hpp"

// The `backend` and `backends` keys of a stack file.
namespace faultdrill {

extern const FieldTable kBackendFields;

/// The backends, with no routes yet. `file` is the whole stack file.
BackendOptions read_backends(const Fields& file, const std::filesystem::path& folder);
/// What the stack's command, environment, files and URL may use.
std::vector<std::string> placeholders_for(const std::vector<BackendOptions::Listen>& backends);

}  // namespace faultdrill
