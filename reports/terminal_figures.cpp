#include "reports/terminal_figures.hpp"

#include <fmt/format.h>

#include "reports/tables.hpp"

namespace faultdrill {
namespace {

std::string failed_intents_line(const std::vector<FailedIntent>& failed) {
  constexpr size_t kMostShown = 4;
  if (failed.empty()) return "";
  std::vector<std::string> tokens;
  for (size_t place = 0; place < std::min(kMostShown, failed.size()); ++place)
    tokens.push_back(failed[place].token + (failed[place].committed ? " (committed)" : ""));
  return wrapped("  ", fmt::format("{} failed: {}{}", counted(failed.size(), "intent"), join(tokens, ", "),
                                   failed.size() > kMostShown ? ", ...; --json lists them all" : ""));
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
      const bool shows_open_loop = run->open_loop && (is_only || !run->load.empty());
      if (!shows_breaker && !shows_open_loop && run->signals.empty() && run->load.empty()) continue;
      out += style.bold(printable(scenario.name)) + " " + printable(run->info.tool) + "\n";
      if (!run->signals.empty())
        out += table(signal_rows(run->signals), "  ") + failed_intents_line(run->failed_intents);
      if (!run->load.empty()) out += table(load_rows(run->load), "  ");
      if (shows_open_loop) out += table(open_loop_rows(*run->open_loop), "  ");
      if (shows_breaker) out += wrapped("  breaker: ", breaker_line(run->breaker));
      out += "\n";
      if (!is_only) break;
    }
  }
  return out;
}

}  // namespace faultdrill
