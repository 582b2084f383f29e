#pragma once

#include <vector>

#include "common/history/index.hpp"

namespace faultdrill {

/// One tool in one history: what a check judges. The tool's fault-free calls show what is normal for it.
class Trial {
 public:
  Trial(const Index& index, const ToolInfo& tool) : Trial(std::move(of_each(index, {&tool}).front())) {}
  /// In one pass over the history.
  static std::vector<Trial> of_each(const Index& index, const std::vector<const ToolInfo*>& tools);

  [[nodiscard]] const Index& index() const { return index_; }
  [[nodiscard]] const RunInfo& info() const { return index_.history().info(); }
  [[nodiscard]] const ToolInfo& tool() const { return tool_; }
  [[nodiscard]] const Promises& promises() const { return tool_.promises; }
  /// The tool's intents and calls, guards included, in order.
  [[nodiscard]] const std::vector<const Intent*>& intents() const { return intents_; }
  [[nodiscard]] const Calls& calls() const { return calls_; }
  /// Recorded intents that are not among those, since they say nothing about faults.
  [[nodiscard]] const std::vector<const Intent*>& set_aside() const { return set_aside_; }

  /// How much later than they happened things in that span may have been seen, from the harness's own lag.
  [[nodiscard]] Duration lag(Time from, Time to) const;
  /// The same, plus what the stack's slowest fault-free call shows of its own delays.
  [[nodiscard]] Duration noise(Time from, Time to) const { return lag(from, to) + 2 * slowest_healthy_; }
  [[nodiscard]] const std::vector<Duration>& healthy_durations() const { return healthy_durations_; }

  /// The attempts, as first tries each followed by its retries. There is one such series, unless the tool makes
  /// several requests on its route when nothing fails.
  [[nodiscard]] std::vector<Attempts> series(const Attempts& attempts) const;
  [[nodiscard]] size_t requests_per_call() const { return requests_per_call_; }

  // A label that healthy results carry too says nothing.
  [[nodiscard]] bool says_fallback(const Call& call) const { return call.ended->fallback && !healthy_fallback_; }
  [[nodiscard]] bool says_unknown(const Call& call) const { return call.ended->unknown_outcome && !healthy_unknown_; }
  /// Whether whole bodies come through with both their markers.
  [[nodiscard]] bool keeps_markers() const { return keeps_markers_; }
  /// Whether the backend gave the stack grounds to report success.
  [[nodiscard]] bool was_served(const Call& call) const;

 private:
  struct Empty {};
  Trial(Empty /*tag*/, const Index& index, const ToolInfo& tool) : index_(index), tool_(tool) {}

  void learn_from(const Call& healthy);

  const Index& index_;
  const ToolInfo& tool_;
  std::vector<const Intent*> intents_;
  std::vector<const Intent*> set_aside_;
  Calls calls_;
  std::vector<Duration> healthy_durations_;
  Duration slowest_healthy_{};
  size_t requests_per_call_ = 1;
  bool healthy_fallback_ = false;
  bool healthy_unknown_ = false;
  bool keeps_markers_ = true;
  Digest bodiless_shape_ = 0;
};

/// Whether a fault was put in this call's way: a scripted step, or refused connections.
bool met_fault(const Call& call);
/// Whether the kill switch had been thrown, and not thrown back, when the call began.
bool is_switched_off(const History& history, const Call& call);

}  // namespace faultdrill
