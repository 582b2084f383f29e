#pragma once

#include "assertions/breaker_threshold.hpp"
#include "assertions/trial.hpp"

namespace faultdrill {

/// What one launch of the stack showed of a tool's breaker. From outside, an open breaker is a call that is answered
/// with no attempt.
struct BreakerLife {
  /// One reading of the promise, and what contradicts it.
  struct Reading {
    Opening opening;
    bool too_early = false;
    /// The first call that got through when it should not have.
    const Call* too_late = nullptr;

    [[nodiscard]] bool holds() const { return !too_early && !too_late; }
  };

  /// Every tool's calls.
  Calls all;
  Calls own;
  /// Null if it was never seen open.
  const Call* first_rejected = nullptr;
  std::vector<Reading> readings;
  /// The earliest that it can have opened.
  Time opened{};

  /// The tool's calls up to this one.
  [[nodiscard]] Calls up_to(const Call& last) const;
};

/// The launches in which the tool had traffic.
std::vector<BreakerLife> breaker_lives(const Trial& trial, const BreakerPromise& promise);

/// For each call, how many earlier ones that reached the backend were still open when it began.
std::vector<size_t> others_in_flight(const Calls& calls);

}  // namespace faultdrill
