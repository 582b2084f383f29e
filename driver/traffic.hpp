#pragma once

#include <functional>
#include <optional>

#include "common/config/values.hpp"
#include "driver/driver.hpp"

namespace faultdrill {

enum class Until : uint8_t { rejected, unretried, reached, succeeded };
constexpr auto names_of(Until /*tag*/) { return name_list("rejected", "unretried", "reached", "succeeded"); }

/// The intents of one phase: sequential, concurrent, or open-loop at a rate.
struct Traffic {
  /// Names, effects or `others`, taken in turn. Empty for the scenario's own tool.
  std::vector<Node> tools;
  int intents = 1;
  Duration lasts = kForever;
  int concurrency = 1;
  std::optional<Rate> rate;
  Duration pause{};
  std::optional<Duration> poll;
  std::optional<Until> until;
  int in_a_row = 1;
  bool agent = false;
  std::optional<Duration> cancel_after;
  bool background = false;
  bool pinned = false;
  bool exceeds_limits = false;
  /// The recording, in its own order and pacing, and not `tools` in turn.
  bool recorded = false;
};

extern const FieldTable kTrafficFields;
Traffic read_traffic(const Node& node);

struct TrafficHooks {
  /// Makes the intent of that number. The time is its schedule, in open-loop traffic.
  std::function<Task<Driver::Result>(size_t, std::optional<Time>)> pursue;
  /// When the next intent may go, at the earliest.
  std::function<Time()> not_before;
  /// No intent but the first begins after this.
  std::function<Time()> end;
};

/// Sends the traffic, and gives whether every call that has ended was answered. Background
/// traffic leaves its open calls in `in_flight`.
Task<bool> send_traffic(Loop& loop, const Traffic& traffic, TaskGroup& in_flight, TrafficHooks hooks);

}  // namespace faultdrill
