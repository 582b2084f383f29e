#pragma once

#include <optional>

#include "fakebackend/route.hpp"

namespace faultdrill {

/// What `faultdrill serve` reads.
struct ServeFile {
  struct Refusal {
    Duration after{};
    Duration lasts = kForever;
  };

  std::vector<Route> routes;
  std::optional<Refusal> refuse;
};

extern const FieldTable kServeFileFields;
ServeFile read_serve_file(const Node& root);
/// One route that takes every request.
ServeFile catch_all_serve_file();

}  // namespace faultdrill
