#pragma once

#include <map>

#include "assertions/chart.hpp"
#include "assertions/figures.hpp"
#include "assertions/open_loop.hpp"
#include "assertions/verdict.hpp"

namespace faultdrill {

/// How much of the simulated time was jumped over, and why the rest was not.
struct ClockUse {
  Duration skipped{};
  std::map<std::string, Duration> held;
  /// Why idle time was not skipped, or empty.
  std::string real_time;
};

/// All that one history shows.
struct Judgement {
  RunInfo info;
  Verdict verdict{};
  /// A history with no last line counts as interrupted.
  RunEnd end{};
  std::string reason;
  Duration elapsed{};
  Duration simulated{};
  std::vector<CheckResult> checks;
  /// Things seen that the user may want to mend in the stack file.
  std::vector<std::string> notes;

  /// The calls of a recording that it made, by tool and number.
  std::map<std::string, std::vector<Id>> replayed;

  std::vector<PhaseSignals> signals;
  std::vector<FailedIntent> failed_intents;
  std::vector<LoadSlice> load;
  std::optional<OpenLoop> open_loop;
  std::vector<BreakerChange> breaker;
  /// Empty unless it was asked for.
  Chart chart;
  ClockUse clock;
};

/// Runs the checks that the history names, or, if `only` has any, those of them that are in it.
Judgement judge(const History& history, const std::vector<std::string>& only = {}, bool with_chart = false);

/// One line for each kind of request that no route took, with the nearest route.
std::vector<std::string> describe_unrouted(const History& history);

}  // namespace faultdrill
