#pragma once

#include <cmath>
#include <limits>

#include "common/base/time.hpp"

namespace faultdrill::inspect {

inline constexpr double kUnbounded = std::numeric_limits<double>::infinity();

/// A measured count, share or time in seconds: a range that holds the truth, and the likeliest value in it.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
  /// If not, there was no sign of it up to `low`, and it may not exist.
  bool seen = true;

  [[nodiscard]] bool is_bounded() const { return std::isfinite(high); }
  [[nodiscard]] bool holds(double number) const { return low <= number && number <= high; }
  [[nodiscard]] bool overlaps(const Estimate& other) const { return low <= other.high && other.low <= high; }
};

inline Estimate exactly(double value) { return {value, value, value}; }
/// Something else hid the rest.
inline Estimate at_least(double low) { return {low, low, kUnbounded}; }
inline Estimate not_seen_within(double low) { return {low, low, kUnbounded, false}; }

/// People choose round settings, so the value is the roundest in the range that is close to `likely`.
Estimate between(double low, double high, double likely);
Estimate between(Duration low, Duration high, Duration likely);

/// The number in the range that has the fewest significant digits.
double roundest(double low, double high);

}  // namespace faultdrill::inspect
