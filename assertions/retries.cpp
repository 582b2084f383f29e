#include "assertions/retries.hpp"

#include <map>

namespace faultdrill {

std::vector<Retry> retries_of(const Trial& trial, const Call& call) {
  struct Progress {
    const Attempt* last_to_end = nullptr;
    size_t retries = 0;
  };
  std::vector<Retry> retries;
  if (call.attempts.size() < 2) return retries;
  for (const Attempts& series : trial.series(call.attempts)) {
    std::map<std::string_view, Progress> by_backend;
    for (const Attempt* attempt : series) {
      auto& [before, count] = by_backend[attempt->request->backend];
      if (before && before->end() <= attempt->start() && !before->succeeded())
        retries.push_back({before, attempt, count++});
      if (!before || before->end() <= attempt->end()) before = attempt;
    }
  }
  return retries;
}

std::vector<Duration> own_waits(const Trial& trial, bool first_only) {
  std::vector<Duration> waits;
  for (const Call* call : trial.calls()) {
    for (const Retry& retry : retries_of(trial, *call)) {
      if (!retry.was_told_to_wait() && (retry.position == 0 || !first_only)) waits.push_back(retry.gap());
    }
  }
  return waits;
}

}  // namespace faultdrill
