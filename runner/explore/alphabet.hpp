#pragma once

#include "common/history/run_info.hpp"
#include "fakebackend/faults/step.hpp"

namespace faultdrill::explore {

/// One thing that an attempt can meet: a wire fault, and whether and when the write commits.
struct Fault {
  /// As a scenario file has it.
  std::string yaml;
  /// Short, for the names of files.
  std::string slug;
  Step step;
  /// Code often has a branch for it, so the random search tries it first.
  bool is_common = false;
};

/// The simplest first.
using Alphabet = std::vector<Fault>;

/// As in `2s` or `50ms`, rounded up.
std::string duration_text(Duration duration);

/// `retry_wait` is what Retry-After asks for.
Alphabet alphabet_for(const ToolInfo& tool, Duration retry_wait);

}  // namespace faultdrill::explore
