#pragma once

#include <vector>

#include "common/base/time.hpp"

namespace faultdrill {

/// Measured durations. There must be at least one.
class Sample {
 public:
  explicit Sample(std::vector<Duration> values);

  [[nodiscard]] size_t size() const { return sorted_.size(); }
  /// The least value that this share of the others do not exceed.
  [[nodiscard]] Duration quantile(double share) const;
  /// In seconds.
  [[nodiscard]] double mean() const;
  [[nodiscard]] double standard_error() const;
  /// The width of the narrowest range that holds most of the values. A few outliers do not move it.
  [[nodiscard]] Duration spread() const;

 private:
  std::vector<Duration> sorted_;
};

}  // namespace faultdrill
