#pragma once

#include <coroutine>
#include <exception>
#include <functional>
#include <optional>
#include <utility>

namespace faultdrill {

namespace detail {

template <typename Value>
struct TaskResult {
  std::optional<Value> value;
  void return_value(Value result) { value = std::move(result); }
  Value take() { return std::move(*value); }
};

template <>
struct TaskResult<void> {
  void return_void() {}
  void take() {}
};

}  // namespace detail

/// A coroutine that starts at once. Destroying it cancels it: its timers and sockets go with its frame.
///
/// g++ 12 destroys aggregates, lambdas and `?:` results twice if they are made inside a `co_await` expression, so
/// name them first. It also miscompiles `co_await` in a condition. scripts/lint looks for both.
template <typename Value = void>
class [[nodiscard]] Task {
 public:
  struct promise_type : detail::TaskResult<Value> {
    std::function<void()> on_done;
    std::exception_ptr error;

    Task get_return_object() { return Task(std::coroutine_handle<promise_type>::from_promise(*this)); }
    std::suspend_never initial_suspend() noexcept { return {}; }
    void unhandled_exception() { error = std::current_exception(); }

    struct Finish : std::suspend_always {
      void await_suspend(std::coroutine_handle<promise_type> self) noexcept {
        // Moved out first, because it may destroy the frame.
        if (const auto callback = std::move(self.promise().on_done)) callback();
      }
    };
    Finish final_suspend() noexcept { return {}; }
  };

  Task() = default;
  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Task& operator=(Task&& other) noexcept {
    const Task replaced(std::exchange(handle_, std::exchange(other.handle_, nullptr)));
    return *this;
  }
  ~Task() {
    if (handle_) handle_.destroy();
  }

  [[nodiscard]] bool running() const { return handle_ && !handle_.done(); }
  /// Replaces any earlier callback. It must not throw, and may destroy the task.
  void on_done(std::function<void()> callback) { handle_.promise().on_done = std::move(callback); }
  /// The result of a finished task, or its exception.
  Value result() {
    if (handle_.promise().error) std::rethrow_exception(handle_.promise().error);
    return handle_.promise().take();
  }

  struct Awaiter {
    Task& task;
    [[nodiscard]] bool await_ready() const { return !task.running(); }
    void await_suspend(std::coroutine_handle<> waiter) { task.on_done(waiter); }
    Value await_resume() { return task.result(); }
  };
  Awaiter operator co_await() { return {*this}; }

 private:
  explicit Task(std::coroutine_handle<promise_type> handle) : handle_(handle) {}

  std::coroutine_handle<promise_type> handle_;
};

}  // namespace faultdrill
