#pragma once

#include "driver/recordings/recording.hpp"
#include "runner/plan.hpp"

namespace faultdrill {

/// The recorded calls to one tool that the safety gate saw working. Scenarios that are about one tool take these, since
/// a call that the stack refuses for its arguments would look like the work of a breaker.
struct ProvenCalls {
  /// No two are alike.
  std::vector<const Recording::Call*> calls;
  /// The stack answered a repeat from memory.
  bool are_remembered = false;
  /// The stack passes traceparent on, so alike calls may overlap.
  bool are_traced = false;
};

/// A recording as one run uses it.
struct Replay {
  Recording recording;
  /// By tool. Written by the safety gate, before any job.
  std::map<std::string, ProvenCalls> proven;

  [[nodiscard]] bool can_call(const ToolOptions& tool) const {
    return tool.has_own_arguments() || recording.has_calls_to(tool);
  }
  /// What `recorded` traffic plays.
  [[nodiscard]] std::vector<const Recording::Call*> calls_for(const Traffic& traffic,
                                                              const std::vector<const ToolOptions*>& tools) const;
};

/// The built-in scenarios that play the recording; and then the most telling of the others, or all of them.
std::vector<Scenario> replay_scenarios(bool with_whole_catalog);
/// Skips a job, or narrows its tools, where the recording has no calls for it.
void fit_to_recording(Job& job, const Replay& replay, const std::vector<std::string>& wanted_tools);

}  // namespace faultdrill
