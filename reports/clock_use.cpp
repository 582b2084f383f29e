#include "reports/clock_use.hpp"

#include <fmt/format.h>

namespace faultdrill {

ClockUse clock_use_of(const Report& report) {
  ClockUse total;
  for (const Judgement& run : report.runs()) {
    total.skipped += run.clock.skipped;
    for (const auto& [cause, time] : run.clock.held) total.held[cause] += time;
    if (total.real_time.empty()) total.real_time = run.clock.real_time;
  }
  return total;
}

Duration simulated_time_of(const Report& report) {
  Duration total{};
  for (const ScenarioReport& scenario : report.scenarios()) total += scenario.simulated;
  return total;
}

std::string describe_clock_use(const Report& report) {
  constexpr size_t kMostCauses = 3;
  const ClockUse use = clock_use_of(report);
  if (use.skipped == 0s && use.held.empty() && use.real_time.empty()) return "";
  std::string text = fmt::format("{} simulated in {}", describe(simulated_time_of(report)), describe(report.elapsed()));
  if (!use.real_time.empty()) return fmt::format("{}; real time, because {}", text, use.real_time);
  std::multimap<Duration, std::string_view, std::greater<>> longest;
  for (const auto& [cause, time] : use.held) longest.emplace(time, cause);
  std::vector<std::string> causes;
  for (const auto& [time, cause] : longest) {
    if (causes.size() < kMostCauses) causes.push_back(fmt::format("{} ({})", cause, describe(time)));
  }
  return causes.empty() ? text : text + "; summed over scenarios, the clock was held by " + join(causes, ", ");
}

}  // namespace faultdrill
