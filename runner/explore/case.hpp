#pragma once

#include "runner/explore/alphabet.hpp"
#include "runner/plan.hpp"

namespace faultdrill::explore {

/// A tool that is being explored.
struct Subject {
  /// Starts the stack and judges the tool.
  Job job;
  Alphabet faults;

  [[nodiscard]] const ToolInfo& tool() const { return job.tool->info; }
};

/// What the attempts of one call meet in turn, as places in an alphabet. After the last the backend is healthy.
using Sequence = std::vector<uint8_t>;

/// One experiment: a call to one tool, or several calls, each with faults of its own.
struct Case {
  /// Its place among the subjects.
  size_t subject = 0;
  std::vector<Sequence> calls;
  /// Set if the calls overlap: the time from the start of one to the next.
  std::optional<Duration> stagger;
  /// The stack has been seen to retry far enough to meet all its faults.
  bool is_within_reach = false;

  [[nodiscard]] size_t steps() const;
  [[nodiscard]] bool is_one_call() const { return calls.size() == 1; }
  /// Whether the stack gave up sooner than it has before.
  [[nodiscard]] bool falls_short_with(size_t attempts) const { return is_within_reach && attempts < steps(); }
};

/// How often a case is played, if it falls short or something else cuts it short.
inline constexpr int kMostTries = 3;

/// The simpler first: fewer calls, fewer steps, and then faults that come earlier in the alphabet.
bool operator<(const Case& one, const Case& other);

/// As in `502; then reset`.
std::string describe(const Sequence& sequence, const Alphabet& faults);
std::string describe(const Case& which, const Alphabet& faults);
Script script_of(const Sequence& sequence, const Alphabet& faults);

}  // namespace faultdrill::explore
