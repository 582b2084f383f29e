#pragma once

#include "runner/explore/case.hpp"

namespace faultdrill::explore {

/// A case as a scenario file.
struct CaseFile {
  /// The items of that list, as YAML.
  std::string phases;
  bool isolate = false;
  std::string about;
  std::vector<std::string> tools;
  std::vector<std::string> checks;
  /// Comments at the top.
  std::vector<std::string> remarks;

  [[nodiscard]] std::string text() const;
};

/// With no checks or remarks yet. Each call is made `repeats` times, unless calls overlap.
CaseFile case_file(const Case& which, const Subject& subject, int repeats);

/// As in `502-reset`.
std::string slug_of(const Case& which, const Alphabet& faults);

}  // namespace faultdrill::explore
