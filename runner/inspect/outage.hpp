#pragma once

#include "runner/inspect/lab.hpp"

namespace faultdrill::inspect {

/// Failing calls, sent until one is rejected.
struct Outage {
  std::string fault;
  /// Calls open at one time. Overlap lets slow failures fill a short window.
  int width = 1;
  /// It ends once this many have failed.
  int most = 0;
  /// Healthy calls that go once the first has failed.
  int successes = 0;
  /// How far apart the calls start, in settling times.
  int spacing = 4;
};

/// Gives every call since the stack started. Some may still be open.
Task<SeenCalls> run_outage(Lab& lab, Outage outage);

/// Sends calls that would each succeed at their last attempt, so that only a breaker that counts attempts can open.
/// `attempts` is how many failed before it opened in an outage. `either` if this does not settle it.
Task<BreakerCounts> find_what_counts(Lab& lab, std::string fault, int attempts);

/// The first of the rejections that end the calls, or null.
const SeenCall* first_rejection(const SeenCalls& life);

}  // namespace faultdrill::inspect
