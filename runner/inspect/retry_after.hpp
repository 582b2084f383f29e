#pragma once

#include "runner/inspect/attempts.hpp"

namespace faultdrill::inspect {

/// A refusal that the stack waits out, and the longest wait for which it was seen to.
struct HonouredWait {
  std::string status;
  RetryAfterForm form{};
  Duration wait{};

  /// As a script's step, sent after that delay.
  [[nodiscard]] std::string step(Duration delay = 0s) const;
};

/// Tries each form on 429 and 503, and then ever longer waits. Gives nothing if it waits for none.
Task<std::optional<HonouredWait>> study_retry_after(Isolation& isolation, const Survey& survey, Retries& retries);

}  // namespace faultdrill::inspect
