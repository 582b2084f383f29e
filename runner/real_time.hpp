#pragma once

#include <mutex>

#include "runner/plan.hpp"

namespace faultdrill {

/// Why a run does not skip idle time. The first reason that any thread finds stands for the rest of the run.
class RealTime {
 public:
  /// Starts with the reason that the stack file or the options give, if any.
  RealTime(const StackFile& stack, const RunOptions& options);

  void fall_back(const std::string& why);
  /// Empty while idle time is skipped.
  [[nodiscard]] std::string reason() const;

 private:
  mutable std::mutex mutex_;
  std::string reason_;
};

/// Roughly how long the jobs take in real time, from their phases and the promises.
Duration estimate_duration(const std::vector<const Job*>& jobs, size_t workers, const Replay* replay = nullptr);

}  // namespace faultdrill
