#pragma once

#include "runner/explore/lab.hpp"

namespace faultdrill::explore {

/// One cause on one tool, and the cases that showed it.
struct Suspect {
  struct Sighting {
    std::string observed;
    /// What the same stack had met just before.
    std::optional<Case> before;
  };

  size_t subject = 0;
  Cause cause;
  /// The simplest of them, in order.
  std::map<Case, Sighting> sightings;
  size_t cases = 0;
};

class Suspects {
 public:
  void add(const Tried& tried);

  /// Those that may be chance keep only the cases that show them twice more, and go if none does.
  [[nodiscard]] std::vector<Suspect> sifted(Lab& lab) const;

 private:
  std::map<std::pair<size_t, Cause>, Suspect> by_cause_;
};

}  // namespace faultdrill::explore
