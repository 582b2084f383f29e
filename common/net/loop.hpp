#pragma once

#include <functional>
#include <map>
#include <memory>

#include "common/base/time.hpp"
#include "common/net/task.hpp"

namespace boost::asio {
class io_context;
}

namespace faultdrill {

class Loop;
struct Wire;

/// A pending callback. Destroying it cancels the callback.
class Timer {
 public:
  Timer() = default;
  Timer(Timer&& other) noexcept : loop_(std::exchange(other.loop_, nullptr)), key_(std::move(other.key_)) {}
  Timer& operator=(Timer&& other) noexcept;
  ~Timer() { cancel(); }

 private:
  friend class Loop;
  using Key = std::pair<Time, uint64_t>;
  Timer(Loop& loop, Key key) : loop_(&loop), key_(std::move(key)) {}
  void cancel();

  Loop* loop_ = nullptr;
  Key key_;
};

/// Other processes that keep a loop's time.
class ClockSharers {
 public:
  /// The largest offset that they allow now, up to `wanted`: zero unless they all sleep and nothing is on its way to
  /// or from them.
  virtual Duration look(Duration wanted) = 0;
  /// Gives them the offset, unless one has stirred since the look.
  virtual bool move_to(Duration offset) = 0;

 protected:
  ~ClockSharers() = default;
};

/// One thread's sockets, timers and clock. The clock is monotonic time plus an offset that can jump; nothing else
/// reads a clock. It must outlive all that uses it.
class Loop {
 public:
  Loop();
  ~Loop();
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;

  [[nodiscard]] Time now() const { return real_now() + offset_; }
  /// The time since the loop was made, without jumps.
  [[nodiscard]] Duration real_now() const;
  [[nodiscard]] Duration offset() const { return offset_; }
  [[nodiscard]] WallTime wall_now() const { return wall_start_ + now(); }

  [[nodiscard]] Timer at(Time when, std::function<void()> callback);
  /// The only member that other threads may call.
  void post(std::function<void()> callback);

  /// Runs until the task ends. An exception from a callback passes through.
  template <typename Value>
  Value run(Task<Value> task) {
    back_by_ = real_now();
    while (task.running()) turn();
    return task.result();
  }

  /// Reports each time that this thread got the processor noticeably later than it asked.
  void watch_lag(std::function<void(Duration)> on_lag) { on_lag_ = std::move(on_lag); }

  /// Jumps to the next timer whenever nothing is in flight. Without sharers, only for a loop that holds both ends of
  /// every connection.
  void skip_idle_time(std::function<void(Duration)> on_skip, ClockSharers* sharers = nullptr) {
    on_skip_ = std::move(on_skip);
    sharers_ = sharers;
  }
  /// The clock does not jump while the result lives.
  [[nodiscard]] std::shared_ptr<void> hold_clock() const { return holds_; }

  /// Lets connections wait while there is no descriptor to accept them with. Otherwise that ends the loop with an
  /// Error, because the wait would be blamed on the stack.
  void bear_descriptor_shortage(std::function<void(std::string_view)> warn) { on_shortage_ = std::move(warn); }

  /// For the files of this folder.
  boost::asio::io_context& io();
  void report_descriptor_shortage();
  using Wires = std::map<std::pair<uint16_t, uint16_t>, const Wire*>;
  Wires& wires() { return wires_; }

 private:
  friend class Timer;
  struct Reactor;

  void turn();
  bool fire_due_timers();
  bool handle_ready_events();
  bool try_skip();
  bool try_skip_with_sharers(Time next);
  [[nodiscard]] Duration longest_wait() const;
  void wait_for_work(Duration longest);

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  WallTime wall_start_ = std::chrono::time_point_cast<Duration>(std::chrono::system_clock::now());
  Duration offset_{};
  Duration back_by_{};
  /// In real time.
  Duration last_stir_{};
  Duration next_look_{};
  ClockSharers* sharers_ = nullptr;
  uint64_t timers_made_ = 0;
  std::map<Timer::Key, std::function<void()>> timers_;
  std::function<void(Duration)> on_lag_;
  std::function<void(Duration)> on_skip_;
  std::function<void(std::string_view)> on_shortage_;
  bool shortage_is_reported_ = false;
  std::shared_ptr<void> holds_ = std::make_shared<int>();
  Wires wires_;
  std::unique_ptr<Reactor> reactor_;
};

/// Names the limit, and the fix.
std::string describe_descriptor_shortage();

/// What one end of a TCP connection has moved, listed in its loop by its own port and its peer's.
struct Wire {
  size_t sent = 0;
  size_t received = 0;
  bool reading = true;
};

}  // namespace faultdrill
