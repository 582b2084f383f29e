#pragma once

#include "assertions/trial.hpp"

namespace faultdrill {

/// An attempt that began after an earlier one to the same backend had failed and no other was open. A hedge is none.
struct Retry {
  const Attempt* before;
  const Attempt* attempt;
  /// 0 for the first retry to that backend.
  size_t position;

  [[nodiscard]] Duration gap() const { return attempt->start() - before->end(); }
  /// Whether the backend had asked for a wait.
  [[nodiscard]] bool was_told_to_wait() const { return before->response->retry_after > 0s; }
};

/// A refusal that no retry can mend.
inline bool is_callers_error(int status) {
  return status == 400 || status == 401 || status == 403 || status == 404 || status == 422;
}

std::vector<Retry> retries_of(const Trial& trial, const Call& call);

/// The waits that the stack chose by itself before a first retry, or before any.
std::vector<Duration> own_waits(const Trial& trial, bool first_only);

}  // namespace faultdrill
