#pragma once

#include <filesystem>

#include "fakebackend/serve_file.hpp"
#include "runner/interrupt.hpp"

namespace faultdrill {

struct ServeOptions {
  ServeFile file;
  Address address;
  uint64_t seed = 0;
  /// Empty for no history.
  std::filesystem::path history_file;
  std::function<void(const Address&)> on_listening;
};

struct ServeTotals {
  size_t requests = 0;
  size_t commits = 0;
};

/// Runs the fake backend alone until the interrupt. Throws Error.
ServeTotals serve(const ServeOptions& options, Interrupt& interrupt);

}  // namespace faultdrill
