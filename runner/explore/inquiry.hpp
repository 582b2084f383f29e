#pragma once

#include "runner/explore/confirm.hpp"
#include "runner/explore/search.hpp"

namespace faultdrill::explore {

/// What became of the suspects.
struct Inquiry {
  std::vector<Confirmed> confirmed;
  /// Failures that no fresh stack showed, and doubts that came each time.
  std::vector<Suspect> open;
};

/// Shrinks each suspect for as long as the lab has time, and confirms it.
Inquiry inquire(RunShared& shared, Lab& lab, const std::vector<Subject>& subjects, const Search& search);

}  // namespace faultdrill::explore
