#pragma once

#include "runner/inspect/opening.hpp"

namespace faultdrill::inspect {

inline constexpr size_t kMostRemembered = 130;

/// How much a breaker remembers: the latest so many results, within a window somewhere in this span of seconds.
struct Memory {
  double shortest = kUnbounded;
  double longest = kUnbounded;
  size_t latest = std::numeric_limits<size_t>::max();
};

/// The most that the rule's figure, a count or a share, reached while the breaker was closed, and by when it was open.
/// The threshold lies above the first and no higher than the second.
struct Bounds {
  double closed = 0;
  double open = 0;
};
/// By the fewest results in the window for which the figure counts.
using BoundsByMinimum = std::vector<Bounds>;

/// The ways in which real breakers keep their books.
struct Style {
  BreakerCounts counts{};
  bool opens_on_success = false;
  bool from_start = false;
};

/// What the lives say, if the breaker has that rule and that style.
struct Reading {
  Rule rule{};
  Style style;
  std::vector<Opening> openings;
};

/// Replays every life under the rule. Empty if no threshold would explain them all.
BoundsByMinimum bounds_in_all(const Reading& reading, const Memory& memory);

}  // namespace faultdrill::inspect
