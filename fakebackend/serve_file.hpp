#pragma once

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
ServeFile read_serve_file(const Node& root);
/// One route that takes every request.
ServeFile catch_all_serve_file();

}  // namespace faultdrill
