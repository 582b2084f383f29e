#pragma once

#include <list>
#include <memory>
#include <vector>

#include "common/net/loop.hpp"

namespace faultdrill {

/// Suspends a coroutine until a time, or until it is woken sooner.
class [[nodiscard]] Sleep {
 public:
  struct Sleeper {
    Timer timer;
    std::coroutine_handle<> coroutine;
  };

  Sleep(Loop& loop, Time until, std::shared_ptr<Sleeper> sleeper = std::make_shared<Sleeper>())
      : loop_(loop), until_(until), sleeper_(std::move(sleeper)) {}

  static bool await_ready() { return false; }
  void await_suspend(std::coroutine_handle<> coroutine) {
    sleeper_->coroutine = coroutine;
    sleeper_->timer = loop_.at(until_, coroutine);
  }
  void await_resume() const {}

 private:
  Loop& loop_;
  Time until_;
  std::shared_ptr<Sleeper> sleeper_;
};

inline Sleep sleep_until(Loop& loop, Time when) { return {loop, when}; }
inline Sleep sleep_for(Loop& loop, Duration duration) { return {loop, loop.now() + duration}; }

/// Wakes coroutines that wait for something to change. They resume from the loop, never inside notify().
class Signal {
 public:
  explicit Signal(Loop& loop) : loop_(loop) {}

  Sleep wait(Time at_most_until = kForever);
  void notify();

 private:
  Loop& loop_;
  std::vector<std::weak_ptr<Sleep::Sleeper>> sleepers_;
};

/// Waits for the task, but not past the deadline. The task may then still be running.
template <typename Value>
Task<> wait_for(Loop& loop, Task<Value>& task, Time deadline) {
  if (task.running()) {
    const auto done = std::make_shared<Signal>(loop);
    task.on_done([done] { done->notify(); });
    co_await done->wait(deadline);
  }
}

/// Owns tasks that run side by side.
class TaskGroup {
 public:
  explicit TaskGroup(Loop& loop) : changed_(loop) {}

  void add(Task<> task);
  /// Waits until at most `most` still run. Rethrows the first exception of any.
  Task<> drain(size_t most = 0);
  void cancel() { tasks_.clear(); }
  [[nodiscard]] size_t size() const { return tasks_.size(); }

 private:
  Signal changed_;
  std::list<Task<>> tasks_;
  std::exception_ptr error_;
};

}  // namespace faultdrill
