#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/config/values.hpp"

namespace faultdrill {

struct BackoffPromise {
  std::optional<Duration> min;
  std::optional<Duration> max;
  std::optional<double> growth;
  bool jitter = false;
};

enum class BreakerCounts : uint8_t { either, calls, attempts };
constexpr auto names_of(BreakerCounts /*tag*/) { return name_list("either", "calls", "attempts"); }

enum class BreakerScope : uint8_t { backend, tool };
constexpr auto names_of(BreakerScope /*tag*/) { return name_list("backend", "tool"); }

struct BreakerPromise {
  std::optional<int> opens_after;
  std::optional<double> ratio;
  std::optional<int> min_calls;
  std::optional<Duration> window;
  std::optional<Duration> open_for;
  std::optional<int> probes;
  int closes_after = 1;
  Duration ramp{};
  std::optional<Duration> slow_call;
  std::optional<double> slow_ratio;
  std::vector<std::string> trips_on{"503", "reset", "timeout"};
  BreakerCounts counts{};
  BreakerScope scope{};

  /// How long after the last failure calls may still be rejected. It allows for timers that count whole seconds.
  [[nodiscard]] Duration recovers_within() const { return scaled(open_for.value_or(0s), 1.05) + ramp + 1100ms; }
};

struct KillSwitchPromise {
  Duration refresh = 30s;
};

/// What the stack's owner says that it does.
struct Promises {
  int attempts = 6;
  /// The agent's step limit: the calls for one intent that make a loop.
  int steps = 8;
  Duration deadline = 60s;
  std::vector<std::string> retry_on;
  BackoffPromise backoff;
  std::vector<RetryAfterForm> retry_after{RetryAfterForm::seconds, RetryAfterForm::date};
  std::optional<BreakerPromise> breaker;
  std::optional<Rate> rate;
  std::optional<int> burst;
  std::optional<int> concurrency;
  std::optional<KillSwitchPromise> kill_switch;
  bool cancels = false;

  /// Whether one of promise_names() is made.
  [[nodiscard]] bool makes(std::string_view name) const;
  /// The most requests that may reach the backend at once under `rate`.
  [[nodiscard]] double burst_allowed() const;
  /// The most calls that can go at once with none rejected.
  [[nodiscard]] double burst_assured() const;
};

/// What scenarios and checks may say that they need.
std::vector<std::string> promise_names();

extern const FieldTable kPromiseFields;
Promises read_promises(const Node& node);

}  // namespace faultdrill
