#pragma once

#include <optional>

#include "common/history/index.hpp"

namespace faultdrill {

/// How a history's open-loop traffic kept to its schedule.
struct OpenLoop {
  size_t calls = 0;
  size_t succeeded = 0;
  /// Over the phases that sent it.
  double sent_per_second = 0;
  /// From each call's scheduled start, so that a late driver cannot hide a slow answer.
  Duration latency_p50{};
  Duration latency_p99{};
  /// How long after their scheduled start calls were sent.
  Duration lag_p99{};
  Duration lag_max{};
};

/// Nothing if no open-loop call ended.
std::optional<OpenLoop> open_loop_of(const Index& index);

}  // namespace faultdrill
