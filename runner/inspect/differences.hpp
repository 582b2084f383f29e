#pragma once

#include "runner/inspect/findings.hpp"

namespace faultdrill::inspect {

/// A promise in the stack file that the measurements do not bear out.
struct Difference {
  /// As in `breaker.open_for`.
  std::string promise;
  std::string promised;
  std::string measured;
  std::vector<std::string> tools;
};

/// Only for promises that were written, and not for their defaults.
std::vector<Difference> differences_in(const Inspection& inspection);

}  // namespace faultdrill::inspect
