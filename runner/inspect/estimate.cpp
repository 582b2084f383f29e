#include "runner/inspect/estimate.hpp"

#include <algorithm>

namespace faultdrill::inspect {

double roundest(double low, double high) {
  if (low <= 0) return 0;
  const double middle = (low + high) / 2;
  for (int digits = -static_cast<int>(std::log10(high)) - 1; digits < 7; ++digits) {
    const double scale = std::pow(10.0, digits);
    // 15 is rounder than 14.
    for (const double steps : {scale, 2 * scale}) {
      const double rounded = std::round(middle * steps) / steps;
      if (rounded >= low && rounded <= high) return std::round(rounded * 1e7) / 1e7;
    }
  }
  return middle;
}

Estimate between(double low, double high, double likely) {
  constexpr double kClose = 0.025;
  low = std::max(0.0, low);
  high = std::max(low, high);
  likely = std::clamp(likely, low, high);
  return {roundest(std::max(low, likely * (1 - kClose)), std::min(high, likely * (1 + kClose))), low, high};
}

Estimate between(Duration low, Duration high, Duration likely) {
  return between(to_seconds(low), to_seconds(high), to_seconds(likely));
}

}  // namespace faultdrill::inspect
