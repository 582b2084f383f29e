#pragma once

#include <deque>

#include "gateway/stages/breaker.hpp"

namespace faultdrill::gateway {

/// The state of one circuit: closed, open or half open.
class Circuit {
 public:
  struct Sample {
    Time at{};
    bool failed = false;
    bool slow = false;
    /// How long to stay open, if this sample opens it.
    Duration open_for{};
  };

  explicit Circuit(BreakerOptions options) : options_(std::move(options)) {}

  /// Goes on under other options. If it is open it stays so for the time that it had; its counts start again.
  void follow(const BreakerOptions& options);

  /// A ticket for the call, or nothing if it is rejected. Tickets from before a change of state no longer count.
  std::optional<uint64_t> admit(Time now);
  void record(uint64_t ticket, const Sample& sample);
  /// For a call that never reached the backend.
  void give_back(uint64_t ticket);

  [[nodiscard]] Time open_until() const { return open_until_; }

 private:
  enum class State : uint8_t { closed, open, half_open };

  bool trips_after(Sample sample);
  void count(const Sample& sample, int step);
  void enter(State state);

  BreakerOptions options_;
  State state_ = State::closed;
  uint64_t generation_ = 0;
  Time open_until_{};
  int probes_open_ = 0;
  int probes_passed_ = 0;
  std::deque<Sample> window_;
  int failures_ = 0;
  int slow_calls_ = 0;
};

}  // namespace faultdrill::gateway
