#pragma once

#include "gateway/job.hpp"

namespace faultdrill::gateway {

struct BreakerOptions {
  enum class Counts : uint8_t { attempts, calls };
  enum class Scope : uint8_t { backend, tool };

  /// Failures in a row, or within the window if there is one. Unused with a ratio.
  int opens_after = 5;
  std::optional<double> ratio;
  int min_calls = 10;
  std::optional<Duration> window;
  Duration open_for = 30s;
  /// With 0 there is no half-open state: it simply closes.
  int probes = 1;
  int closes_after = 1;
  std::optional<Duration> slow_call;
  /// Without it, a slow call is one more failure.
  std::optional<double> slow_ratio;
  std::vector<std::string> trips_on{"500", "502", "503", "504", "reset", "timeout"};
  bool accept_retry_after = false;
  Counts counts{};
  Scope scope{};
  /// If above 0, the window forgets calls in so many equal parts, not one by one.
  int buckets = 0;
  /// A success that fills the window may open it.
  bool opens_on_success = true;
  /// A probe that has passed makes room for another.
  bool renews_probes = true;
  /// A call that an outer deadline cuts off is a timeout, not a success.
  bool counts_deadline = true;

  bool operator==(const BreakerOptions&) const = default;
};

extern const FieldTable kBreakerFields;
BreakerOptions read_breaker(const Node& node);

/// One circuit for each backend, or for each tool and backend. Its rejections are never retried.
Stage make_breaker(const Context& context, const BreakerOptions& options);
Next with_breaker(Next next, const Context& context, const BreakerOptions& options);

}  // namespace faultdrill::gateway
