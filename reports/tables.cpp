#include "reports/tables.hpp"

#include <fmt/format.h>

namespace faultdrill {
namespace {

using std::to_string;

Table failed_intents_table(const std::vector<FailedIntent>& failed) {
  constexpr size_t kMostShown = 25;
  Table table{"Failed intents", {{"phase", "tool", "token", "committed", "answer"}}};
  if (failed.size() > kMostShown)
    table.title += fmt::format(": {} of {}; the JSON report lists them all", kMostShown, failed.size());
  // A write that was applied must not be replayed, so those are the last to be left out.
  for (const bool committed : {true, false}) {
    for (const FailedIntent& intent : failed) {
      if (intent.committed == committed && table.rows.size() <= kMostShown)
        table.rows.push_back(
            {intent.phase, intent.tool, intent.token, committed ? "yes" : "no", shortened(intent.answer, 70)});
    }
  }
  return table;
}

}  // namespace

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

Rows signal_rows(const std::vector<PhaseSignals>& phases) {
  Rows rows{{"phase", "calls", "errors", "429s", "p95", "loops", "steps/turn", "retries", "rejected", "timeouts",
             "fallbacks", "unresolved"}};
  for (const PhaseSignals& phase : phases) {
    rows.push_back({phase.phase, to_string(phase.calls), fmt::format("{:.0f}%", 100 * phase.error_rate()),
                    to_string(phase.throttled), describe(phase.p95), to_string(phase.loop_terminations),
                    fmt::format("{:.1f}", phase.steps_per_turn()), to_string(phase.retries),
                    to_string(phase.fast_rejections), to_string(phase.timeouts), to_string(phase.fallbacks),
                    to_string(phase.unresolved_writes)});
  }
  return rows;
}

Rows load_rows(const std::vector<LoadSlice>& slices) {
  Rows rows{{"from", "phase", "calls", "attempts", "amplification", "succeeded"}};
  for (const LoadSlice& slice : slices) {
    const std::string factor =
        slice.calls == 0
            ? ""
            : fmt::format("{:.1f}x", static_cast<double>(slice.attempts) / static_cast<double>(slice.calls));
    rows.push_back({fmt::format("{:.0f} s", to_seconds(slice.from - slices.front().from)), slice.phase,
                    to_string(slice.calls), to_string(slice.attempts), factor, to_string(slice.successes)});
  }
  return rows;
}

Rows open_loop_rows(const OpenLoop& loop) {
  return {{"open-loop calls", "sent/s", "latency p50", "latency p99", "driver lag p99", "driver lag max"},
          {to_string(loop.calls), fmt::format("{:.{}f}", loop.sent_per_second, loop.sent_per_second < 10 ? 2 : 0),
           describe(loop.latency_p50), describe(loop.latency_p99), describe(loop.lag_p99), describe(loop.lag_max)}};
}

std::vector<Table> figure_tables(const Judgement& run) {
  std::vector<Table> tables;
  if (!run.signals.empty()) tables.push_back({"Runbook signals", signal_rows(run.signals)});
  if (!run.load.empty()) tables.push_back({"Load", load_rows(run.load)});
  if (run.open_loop) tables.push_back({"Open loop", open_loop_rows(*run.open_loop)});
  if (!run.breaker.empty()) tables.push_back({"Breaker", {{"states seen"}, {breaker_line(run.breaker)}}});
  if (!run.failed_intents.empty()) tables.push_back(failed_intents_table(run.failed_intents));
  return tables;
}

}  // namespace faultdrill
