#pragma once

#include "assertions/trial.hpp"

namespace faultdrill::inspect {

struct SeenAttempt {
  Time start{};
  /// When its connection was done with, or its call ended.
  Time end{};
  bool failed = false;
  Digest key = 0;
  /// The wait that its response asked for.
  Duration told{};

  [[nodiscard]] Duration length() const { return end - start; }
};

/// One call as it stood at some moment. Unlike an Index, it stays good while the history grows.
struct SeenCall {
  Time start{};
  /// That moment, if it was still open.
  Time end{};
  bool answered = false;
  std::vector<SeenAttempt> attempts;
  /// Before each retry to the first backend.
  std::vector<Duration> waits;
  /// For each wait, whether the machine stalled as it began or ended.
  std::vector<bool> stalled;
  /// How far off any of its times may be, and how far they are where there was no stall.
  Duration noise{};
  Duration usual_noise{};
  /// The next healthy call was shut out, so a breaker may have cut this one short.
  bool masked = false;

  [[nodiscard]] Duration length() const { return end - start; }
  [[nodiscard]] bool rejected() const { return answered && attempts.empty(); }
};
using SeenCalls = std::vector<SeenCall>;

/// What a call takes when nothing is wrong.
Duration usual_delay(const Trial& trial);

/// The trial's calls, from that intent on.
SeenCalls calls_from(const Trial& trial, Id first_intent, Time now);

}  // namespace faultdrill::inspect
