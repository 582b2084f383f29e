#pragma once

#include "runner/inspect/findings.hpp"
#include "runner/inspect/seen.hpp"

namespace faultdrill::inspect {

/// One thing that a breaker counts. The stack knew of it no sooner than `from`, and by `to`.
struct Result {
  Time from{};
  Time to{};
  /// The likeliest moment.
  Time at{};
  bool failed = false;
  /// Not if it is the end of a call that was counted when it began.
  bool is_new = true;
};

/// What one life of a stack says of its breaker, if that counts calls, or attempts.
struct Opening {
  /// In order of time.
  std::vector<Result> results;
  /// It was still closed after this many of them.
  size_t closed_after = 0;
  /// It was open after this many, if it was seen open.
  std::optional<size_t> open_after;
  /// A success and a failure may have been counted the other way round.
  bool has_unclear_order = false;
};

/// With `from_start`, a call counts as a success from when it begins until it fails, as in opossum.
Opening read_opening(const SeenCalls& life, BreakerCounts counts, bool from_start = false);

}  // namespace faultdrill::inspect
