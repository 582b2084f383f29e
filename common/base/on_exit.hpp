#pragma once

#include <functional>

namespace faultdrill {

/// Runs an action when its scope ends, which in a coroutine includes being cancelled.
class OnExit {
 public:
  explicit OnExit(std::function<void()> action) : action_(std::move(action)) {}
  ~OnExit() { action_(); }
  OnExit(const OnExit&) = delete;
  OnExit& operator=(const OnExit&) = delete;

 private:
  std::function<void()> action_;
};

}  // namespace faultdrill
