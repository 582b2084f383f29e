#pragma once

#include <string>
#include <vector>

#include "common/history/index.hpp"

// What a history shows beside its verdicts.
namespace faultdrill {

/// An outage runbook's signals in one phase. Phases that follow one another under one name count as one.
struct PhaseSignals {
  std::string phase;
  size_t calls = 0;
  size_t errors = 0;
  size_t throttled = 0;
  Duration p95{};
  size_t turns = 0;
  size_t loop_terminations = 0;
  size_t retries = 0;
  size_t fast_rejections = 0;
  size_t timeouts = 0;
  size_t fallbacks = 0;
  size_t unresolved_writes = 0;

  [[nodiscard]] double error_rate() const {
    return static_cast<double>(errors) / static_cast<double>(std::max<size_t>(calls, 1));
  }
  [[nodiscard]] double steps_per_turn() const {
    return static_cast<double>(calls) / static_cast<double>(std::max<size_t>(turns, 1));
  }
};
std::vector<PhaseSignals> signals_of(const Index& index);

/// An intent that ended in failure, for replay or notice.
struct FailedIntent {
  std::string phase;
  std::string tool;
  std::string token;
  /// A write that was applied all the same, and must not be replayed.
  bool committed = false;
  std::string answer;
};
std::vector<FailedIntent> failed_intents_of(const Index& index);

/// A stretch of time in which something happened. Calls count where they begin.
struct LoadSlice {
  Time from{};
  Duration lasts{};
  std::string phase;
  size_t calls = 0;
  size_t attempts = 0;
  size_t successes = 0;
};
std::vector<LoadSlice> load_of(const Index& index);

enum class BreakerState : uint8_t { closed, open, probing, recovered };
constexpr auto names_of(BreakerState /*tag*/) { return name_list("closed", "open", "probing", "recovered"); }

struct BreakerChange {
  Time t{};
  BreakerState state{};
};
/// The states that the tool's calls show, from the start of each launch. Empty if it was never seen open.
std::vector<BreakerChange> breaker_changes_of(const Index& index, const ToolInfo& tool);

}  // namespace faultdrill
