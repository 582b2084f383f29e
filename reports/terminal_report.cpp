#include "reports/terminal_report.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "assertions/checks.hpp"
#include "reports/terminal_figures.hpp"

namespace faultdrill {
namespace {

std::string evidence_lines(const Evidence& evidence, const Style& style) {
  std::string out;
  for (const Moment& moment : evidence) {
    const std::string place =
        moment.line == 0
            ? std::string(21, ' ')
            : fmt::format("{:>10.3f} s  {:<7}", to_seconds(moment.t - evidence.front().t), name_of(moment.lane));
    out += fmt::format("  {}  {}\n", style.dim(place), printable(moment.text));
  }
  return out;
}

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

std::string stops(const Report& report, const Style& style) {
  std::map<std::string_view, std::vector<std::string>> by_cause;
  std::map<std::string_view, std::string_view> whole_reason;
  for (const Judgement& run : report.runs()) {
    if (run.end != RunEnd::error && run.end != RunEnd::interrupted) continue;
    const std::string_view cause = split(run.reason, '\n').front();
    whole_reason.emplace(cause, run.reason);
    if (std::ranges::count(by_cause[cause], run.info.scenario) == 0) by_cause[cause].push_back(run.info.scenario);
  }
  std::string out;
  for (const auto& [cause, scenarios] : by_cause) {
    out += style.bold("stopped") + "  " + printable(shortened(join(scenarios, ", "), 200)) + "\n";
    for (const std::string_view line : split(whole_reason[cause], '\n')) out += "  " + printable(line) + "\n";
    out += "\n";
  }
  return out;
}

std::string notes(const Report& report) {
  constexpr size_t kMostShown = 5;
  std::set<std::string> distinct;
  std::string out;
  for (const Judgement& run : report.runs()) {
    for (const std::string& note : run.notes) {
      if (distinct.size() < kMostShown && distinct.insert(note).second) out += wrapped("note  ", note);
    }
  }
  return out.empty() ? out : out + "\n";
}

std::string check_lines(const Report& report, const Style& style) {
  const bool has_long_word = std::ranges::count(report.checks(), Verdict::inconclusive, &CheckReport::verdict) > 0;
  std::string out;
  for (const CheckReport& check : report.checks()) {
    const auto& [run, result] = check.entries.front();
    const std::string where = check.verdict == Verdict::inconclusive
                                  ? fmt::format(" ({})", trim(run->info.scenario + " " + result->tool))
                                  : "";
    out += fmt::format("{}  {:<22}  {}\n", style.verdict(check.verdict, has_long_word ? 12 : 7), printable(check.name),
                       printable(shortened(result->summary, 160) + where));
  }
  return out;
}

std::string last_line(const Report& report, const Style& style) {
  std::vector<std::string> counts;
  for (const auto& [verdict, word] : {std::pair(Verdict::fail, "failed"),
                                      {Verdict::inconclusive, "inconclusive"},
                                      {Verdict::pass, "passed"},
                                      {Verdict::skipped, "skipped"}}) {
    const auto count = static_cast<size_t>(std::ranges::count(report.checks(), verdict, &CheckReport::verdict));
    if (count > 0)
      counts.push_back(fmt::format("{} {}", counts.empty() ? counted(count, "check") : std::to_string(count), word));
  }
  const size_t ran =
      report.scenarios().size() - std::ranges::count(report.scenarios(), Verdict::skipped, &ScenarioReport::verdict);
  if (ran == 0) counts.emplace_back("nothing was judged");
  return fmt::format("\n{}: {}; {} in {}; seed {}\n", style.verdict(report.verdict()), join(counts, ", "),
                     counted(ran, "scenario"), describe(report.elapsed()), report.seed());
}

}  // namespace

std::string terminal_failures(const Report& report, const Style& style, bool with_rerun) {
  std::map<std::tuple<const Judgement*, uint32_t, size_t>, std::string_view> shown;
  std::string out;
  for (const CheckReport& check : report.checks()) {
    if (check.verdict != Verdict::fail) continue;
    const auto& [run, result] = check.entries.front();
    const Finding& finding = result->findings.front();
    out += fmt::format("{}  {}  {}\n", style.verdict(Verdict::fail), style.bold(check.name),
                       printable(fmt::format("{}, in {}: {}", result->tool, run->info.scenario, finding.phase)));
    out += wrapped("  expected  ", finding.expected) + wrapped("  observed  ", finding.observed);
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
  return terminal_figures(report, style) + terminal_failures(report, style, true) + stops(report, style) +
         notes(report) + check_lines(report, style) + last_line(report, style);
}

}  // namespace faultdrill
