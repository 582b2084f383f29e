#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "common/base/time.hpp"

namespace faultdrill::explore {

inline constexpr size_t kMostDepth = 8;

struct Options {
  /// The length up to which every sequence must be tried or merged. With none that is 2, and 3 if the budget allows.
  std::optional<size_t> depth;
  /// With neither, the search ends in a usual time or after a usual number of random cases.
  std::optional<Duration> time;
  std::optional<size_t> cases;
  /// Where scenarios are written. Empty for nowhere.
  std::filesystem::path out;
  /// Called with a line as each stage begins.
  std::function<void(const std::string&)> on_progress;

  [[nodiscard]] size_t required_depth() const { return depth.value_or(2); }
  [[nodiscard]] size_t wanted_depth() const { return depth.value_or(3); }
  [[nodiscard]] bool has_budget() const { return time || cases; }
};

}  // namespace faultdrill::explore
