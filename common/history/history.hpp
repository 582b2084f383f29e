#pragma once

#include <memory>
#include <memory_resource>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "common/base/chunks.hpp"
#include "common/history/events.hpp"
#include "common/history/run_info.hpp"

namespace faultdrill {

/// Owns the text that events point to. Texts that keep coming, such as names and notes, are mostly kept once.
class StringPool {
 public:
  std::string_view keep(std::string_view text);

 private:
  std::unique_ptr<std::pmr::monotonic_buffer_resource> memory_ =
      std::make_unique<std::pmr::monotonic_buffer_resource>();
  /// The latest text with each hash.
  std::vector<std::string_view> latest_ = std::vector<std::string_view>(1024);
};

/// All that the driver and the backend saw in one run of one scenario. Events keep their addresses.
class History {
 public:
  template <typename... Events>
  using Lists = std::tuple<Chunks<Events>...>;
  using EventLists =
      Lists<RequestArrived, ResponseEnded, CallSent, CallEnded, IntentMade, Committed, TurnEnded, PhaseStarted,
            StackStarted, SwitchSet, Lagged, ClockSkipped, ClockHeld, UpstreamDoubted, RunEnded>;

  explicit History(RunInfo info);

  [[nodiscard]] const RunInfo& info() const { return info_; }
  /// One of the info's tools, or null.
  [[nodiscard]] const ToolInfo* find_tool(std::string_view name) const;
  /// In the order in which they happened.
  template <typename Kind>
  [[nodiscard]] const Chunks<Kind>& all() const {
    return std::get<Chunks<Kind>>(lists_);
  }
  /// Null if the history was cut short.
  [[nodiscard]] const RunEnded* end() const { return all<RunEnded>().empty() ? nullptr : &all<RunEnded>().back(); }
  [[nodiscard]] Time last_time() const { return last_time_; }

  /// Copies the event's text.
  template <typename Kind>
  void add(Kind event) {
    const auto keep = [this]<typename Value>(std::string_view /*name*/, Value& value) {
      if constexpr (std::is_same_v<Value, std::string_view>) value = strings_.keep(value);
    };
    // No check reads them, and they may be most of a history.
    if constexpr (std::is_same_v<Kind, IntentMade>) event.arguments = {};
    event.fields(keep);
    last_time_ = event.t;
    std::get<Chunks<Kind>>(lists_).push_back(event);
  }

 private:
  RunInfo info_;
  std::unordered_map<std::string_view, const ToolInfo*> tools_;
  StringPool strings_;
  EventLists lists_;
  Time last_time_{};
};

}  // namespace faultdrill
