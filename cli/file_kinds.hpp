#pragma once

#include "fakebackend/serve_file.hpp"
#include "scenarios/scenario.hpp"

namespace faultdrill {

struct FileKind {
  std::string_view name;
  const FieldTable* table;
};

/// The files that users write, as `explain` and `schema` name them.
inline constexpr std::array<FileKind, 3> kFileKinds{
    {{"stack-file", &kStackFileFields}, {"scenario-file", &kScenarioFields}, {"serve-file", &kServeFileFields}}};

}  // namespace faultdrill
