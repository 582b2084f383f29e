#pragma once

#include "common/config/values.hpp"

namespace faultdrill::gateway {

/// The waits between attempts. Before jitter, wait n is `first × growth^(n−1)` plus n−1 steps, each `step_growth` times
/// the one before.
struct Backoff {
  enum class Jitter : uint8_t { full, equal, none, quarter, step, band, decorrelated };

  Duration first = 500ms;
  double growth = 2;
  Duration step{};
  double step_growth = 1;
  Duration least{};
  Duration most = 30s;
  Jitter jitter{};
  /// The first retry does not wait. The later waits keep their numbers.
  bool first_fast = false;

  /// The wait before that retry, counted from 1. The draws, for this wait and the one before, are from 0 to 1.
  [[nodiscard]] Duration wait(int retry, double draw, double previous_draw) const;
  [[nodiscard]] Duration shortest(int retry) const { return wait(retry, 0, 1); }
  [[nodiscard]] Duration longest(int retry) const { return wait(retry, 1, 0); }
};

constexpr auto names_of(Backoff::Jitter /*tag*/) {
  return name_list("full", "equal", "none", "quarter", "step", "band", "decorrelated");
}

}  // namespace faultdrill::gateway
