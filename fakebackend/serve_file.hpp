#pragma once

#include <filesystem>
#include <optional>

#include "common/history/run_info.hpp"
#include "fakebackend/route.hpp"

namespace faultdrill {

/// What `faultdrill serve` reads.
struct ServeFile {
  struct Refusal {
    Duration after{};
    Duration lasts = kForever;
  };

  /// Each has its name as its `tool`.
  std::vector<Route> routes;
  std::optional<Refusal> refuse;
  /// The routes on which calls can be judged: those with one effect.
  std::vector<ToolInfo> tools;
  std::vector<std::string> checks;
};

extern const FieldTable kServeFileFields;
/// `path` is where the text came from. Text with none, as from the control API, cannot name other files.
/// An OpenAPI file stands for a serve file that names it and has no routes of its own.
ServeFile read_serve_file(const Node& root, const std::filesystem::path& path = {});
/// One route that takes every request.
ServeFile catch_all_serve_file();

}  // namespace faultdrill
