#include "reports/terminal_figures.hpp"

#include <fmt/core.h>

namespace faultdrill {
namespace {

using Rows = std::vector<std::vector<std::string>>;
using std::to_string;

std::string breaker_line(const std::vector<BreakerChange>& changes) {
  constexpr size_t kMostShown = 10;
  std::vector<std::string> parts;
  for (const BreakerChange& change : changes) {
    const bool is_start = change.state == BreakerState::closed;
    parts.push_back(
        is_start ? "closed"
                 : fmt::format("{} at {:.2f} s", name_of(change.state), to_seconds(change.t - changes.front().t)));
  }
  if (parts.size() > kMostShown) {
    parts.erase(parts.begin() + kMostShown - 3, parts.end() - 2);
    parts.insert(parts.end() - 2, "...");
  }
  return join(parts, ", ");
}

std::string signals_table(const std::vector<PhaseSignals>& phases) {
  Rows rows{{"phase", "calls", "errors", "429s", "p95", "loops", "steps/turn", "retries", "rejected", "timeouts",
             "fallbacks", "unresolved"}};
  for (const PhaseSignals& phase : phases) {
    rows.push_back({phase.phase, to_string(phase.calls), fmt::format("{:.0f}%", 100 * phase.error_rate()),
                    to_string(phase.throttled), describe(phase.p95), to_string(phase.loop_terminations),
                    fmt::format("{:.1f}", phase.steps_per_turn()), to_string(phase.retries),
                    to_string(phase.fast_rejections), to_string(phase.timeouts), to_string(phase.fallbacks),
                    to_string(phase.unresolved_writes)});
  }
  return table(rows, "  ");
}

std::string failed_intents_line(const std::vector<FailedIntent>& failed) {
  constexpr size_t kMostShown = 4;
  if (failed.empty()) return "";
  std::vector<std::string> tokens;
  for (size_t place = 0; place < std::min(kMostShown, failed.size()); ++place)
    tokens.push_back(failed[place].token + (failed[place].committed ? " (committed)" : ""));
  return wrapped("  ", fmt::format("{} failed: {}{}", counted(failed.size(), "intent"), join(tokens, ", "),
                                   failed.size() > kMostShown ? ", ...; --json lists them all" : ""));
}

std::string load_table(const std::vector<LoadSlice>& slices) {
  Rows rows{{"from", "phase", "calls", "attempts", "amplification", "succeeded"}};
  for (const LoadSlice& slice : slices) {
    const std::string factor =
        slice.calls == 0
            ? ""
            : fmt::format("{:.1f}x", static_cast<double>(slice.attempts) / static_cast<double>(slice.calls));
    rows.push_back({fmt::format("{:.0f} s", to_seconds(slice.from - slices.front().from)), slice.phase,
                    to_string(slice.calls), to_string(slice.attempts), factor, to_string(slice.successes)});
  }
  return table(rows, "  ");
}

}  // namespace

std::string terminal_figures(const Report& report, const Style& style) {
  std::string out;
  for (const ScenarioReport& scenario : report.scenarios()) {
    // In a run of many scenarios, one tool stands for the others; the JSON report has them all.
    for (const Judgement* run : scenario.runs) {
      const bool is_only = report.scenarios().size() == 1;
      const bool shows_breaker =
          !run->breaker.empty() && (is_only || !run->signals.empty() || run->verdict == Verdict::fail);
      if (!shows_breaker && run->signals.empty() && run->load.empty()) continue;
      out += style.bold(printable(scenario.name)) + " " + printable(run->info.tool) + "\n";
      if (!run->signals.empty()) out += signals_table(run->signals) + failed_intents_line(run->failed_intents);
      if (!run->load.empty()) out += load_table(run->load);
      if (shows_breaker) out += wrapped("  breaker: ", breaker_line(run->breaker));
      out += "\n";
      if (!is_only) break;
    }
  }
  return out;
}

}  // namespace faultdrill
