#pragma once

#include <unordered_set>

#include "runner/replay.hpp"

namespace faultdrill {

/// Hands out a recording's calls to one rig.
class Dealer {
 public:
  /// `stack_goes_on` is for a stack, or an upstream, that may remember calls from before this rig.
  Dealer(const Replay& replay, bool stack_goes_on) : replay_(replay), stack_goes_on_(stack_goes_on) {}

  /// The call's tool, set to make it.
  ToolOptions deal(const Recording::Call& call);
  /// The tool, set to make the next of its proven calls; or as it is, where its own arguments serve better.
  ToolOptions deal(const ToolOptions& tool, Purpose purpose);
  /// The intent that was dealt has ended.
  void take_back(const ToolOptions& dealt);
  /// The stack has started afresh.
  void forget() { dealt_in_this_life_.clear(); }

 private:
  [[nodiscard]] bool is_spent(const Recording::Call& call, const ProvenCalls& proven) const;

  const Replay& replay_;
  bool stack_goes_on_;
  std::map<std::pair<std::string, Purpose>, size_t> turns_;
  /// By their numbers in the recording.
  std::unordered_set<Id> open_;
  /// Digests.
  std::unordered_set<uint64_t> dealt_;
  std::unordered_set<uint64_t> dealt_in_this_life_;
};

}  // namespace faultdrill
