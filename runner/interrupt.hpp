#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <mutex>

#include "common/net/waiting.hpp"

namespace faultdrill {

/// A request to stop, from any thread to every loop.
class Interrupt {
 public:
  void raise();
  [[nodiscard]] bool raised() const { return raised_; }

  /// Ends when it is raised.
  Task<> wait(Loop& loop);

 private:
  std::atomic<bool> raised_ = false;
  std::mutex mutex_;
  std::list<std::function<void()>> wakers_;
};

/// Whether the work ended before the interrupt came. If not, it runs on.
Task<bool> finishes_before(Loop& loop, Task<>& work, Interrupt& interrupt);

}  // namespace faultdrill
