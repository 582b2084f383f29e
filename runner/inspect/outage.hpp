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

/// Whether it opens on that many failed attempts although each call would succeed at its last. If so, it counts
/// attempts.
Task<bool> opens_with_no_failed_call(Lab& lab, std::string fault, int failures);

/// The first of the rejections that end the calls, or null.
const SeenCall* first_rejection(const SeenCalls& life);

}  // namespace faultdrill::inspect
