#include "reports/terminal_report.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "assertions/checks.hpp"
#include "reports/clock_use.hpp"
#include "reports/coverage.hpp"
#include "reports/model_lines.hpp"
#include "reports/replay_summary.hpp"
#include "reports/summary.hpp"
#include "reports/terminal_figures.hpp"

namespace faultdrill {
namespace {

/// The check's other findings: what differs from the first in kind, and where the rest were seen.
std::string other_findings(const CheckReport& check) {
  constexpr size_t kMostKinds = 3;
  std::set<std::string> kinds{check.first().findings.front().expected};
  std::string out;
  std::vector<std::string> places;
  size_t more = 0;
  for (const auto& [run, result] : check.entries) {
    for (const Finding& finding : result->findings) {
      if (&finding == &check.first().findings.front()) continue;
      if (kinds.size() <= kMostKinds && kinds.insert(finding.expected).second) {
        out += wrapped("  also      ", fmt::format("{} ({}, {}: {})", finding.observed, result->tool,
                                                   run->info.scenario, finding.phase));
        continue;
      }
      ++more;
      if (std::ranges::count(places, run->info.scenario) == 0) places.push_back(run->info.scenario);
    }
  }
  return more == 0 ? out
                   : out + wrapped("  also      ",
                                   fmt::format("{} like it, in {}", counted(more, "more phase"), join(places, ", ")));
}

std::string stop_lines(const Report& report, const Style& style) {
  std::string out;
  for (const Stop& stop : stops_of(report)) {
    out += style.bold("stopped") + "  " + printable(stop.scenarios) + "\n";
    for (const std::string_view line : split(stop.reason, '\n')) out += "  " + printable(line) + "\n";
    out += "\n";
  }
  return out;
}

std::string note_lines(const Report& report) {
  std::string out;
  for (const auto& [label, text] : model_lines(model_of(report)))
    out += wrapped(fmt::format("{:<9}", lower(label)), text);
  for (const auto& [label, text] : replay_lines(report)) out += wrapped(lower(label) + "  ", text);
  for (const std::string& note : notes_of(report)) out += wrapped("note  ", note);
  if (const std::string time = describe_clock_use(report); !time.empty()) out += wrapped("time  ", time);
  return out.empty() ? out : out + "\n";
}

std::string check_lines(const Report& report, const Style& style) {
  const bool has_long_word = std::ranges::count(report.checks(), Verdict::inconclusive, &CheckReport::verdict) > 0;
  std::string out;
  for (const CheckReport& check : report.checks()) {
    out += fmt::format("{}  {:<22}  {}\n", style.verdict(check.standing(), has_long_word ? 12 : 7),
                       printable(check.name), printable(summary_of(check)));
  }
  return out;
}

std::string last_line(const Report& report, const Style& style) {
  return fmt::format("\n{}: {}; seed {}\n", style.verdict(report.verdict()), counts_of(report), report.seed());
}

}  // namespace

std::string terminal_failures(const Report& report, const Style& style, bool with_rerun) {
  std::map<std::tuple<const Judgement*, uint32_t, size_t>, std::string_view> shown;
  std::string out;
  for (const CheckReport& check : report.failures()) {
    const auto& [run, result] = check.entries.front();
    const Finding& finding = result->findings.front();
    out += fmt::format("{}  {}  {}\n", style.verdict(check.standing()), style.bold(check.name),
                       printable(place_of(check.entries.front(), finding)));
    for (const auto& [label, text] : statement_of(*result, finding)) out += wrapped("  " + label + "  ", text);
    const auto [earlier, is_new] =
        shown.try_emplace({run, finding.evidence.front().line, finding.evidence.size()}, check.name);
    out += is_new ? evidence_lines(finding.evidence, style)
                  : fmt::format("            in the same call as {} above\n", earlier->second);
    out += other_findings(check) + wrapped("  fix       ", find_check(check.name)->usual_fix);
    if (with_rerun) out += "  rerun     " + printable(rerun_command(check.entries.front())) + "\n";
    out += "\n";
  }
  return out;
}

std::string terminal_report(const Report& report, const Style& style) {
  return terminal_figures(report, style) + terminal_failures(report, style, true) + stop_lines(report, style) +
         terminal_coverage(report, style) + note_lines(report) + check_lines(report, style) + last_line(report, style);
}

}  // namespace faultdrill
