#include "assertions/sample.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace faultdrill {

Sample::Sample(std::vector<Duration> values) : sorted_(std::move(values)) { std::ranges::sort(sorted_); }

Duration Sample::quantile(double share) const {
  return sorted_[static_cast<size_t>(std::ceil(share * static_cast<double>(size() - 1)))];
}

double Sample::mean() const {
  return to_seconds(std::accumulate(sorted_.begin(), sorted_.end(), Duration())) / static_cast<double>(size());
}

double Sample::standard_error() const {
  const double centre = mean();
  double squares = 0;
  for (const Duration value : sorted_) squares += std::pow(to_seconds(value) - centre, 2);
  const auto count = static_cast<double>(size());
  return std::sqrt(squares / std::max(1.0, count - 1) / count);
}

Duration Sample::spread() const {
  const size_t most = (size() * 7 + 9) / 10;
  Duration narrowest = kForever;
  for (size_t first = 0; first + most <= size(); ++first)
    narrowest = std::min(narrowest, sorted_[first + most - 1] - sorted_[first]);
  return narrowest;
}

}  // namespace faultdrill
