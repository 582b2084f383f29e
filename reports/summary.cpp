#include "reports/summary.hpp"

#include <fmt/format.h>

#include <map>
#include <set>
#include <utility>

#include "common/base/version.hpp"
#include "reports/model_lines.hpp"
#include "reports/replay_summary.hpp"

namespace faultdrill {
namespace {

/// As in `shard 2/4`, or nothing if the report is of the whole run.
std::string lone_shard(const Report& report) {
  if (report.runs().empty()) return "";
  const RunPart& first = report.runs().front().info.part;
  const bool is_alone = std::ranges::all_of(
      report.runs(), [&](const Judgement& run) { return run.info.part.shard.index == first.shard.index; });
  const bool is_part = first.shard.count > 1 && std::cmp_less(report.runs().size(), first.jobs);
  return is_alone && is_part ? fmt::format("shard {}/{}", first.shard.index, first.shard.count) : "";
}

}  // namespace

std::string counts_of(const Report& report) {
  std::vector<std::string> counts;
  for (const auto& [standing, word] : {std::pair(Standing::fail, "failed"),
                                       {Standing::inconclusive, "inconclusive"},
                                       {Standing::known, "known to fail"},
                                       {Standing::pass, "passed"},
                                       {Standing::skipped, "skipped"}}) {
    const auto count = static_cast<size_t>(std::ranges::count(report.checks(), standing, &CheckReport::standing));
    if (count > 0)
      counts.push_back(fmt::format("{} {}", counts.empty() ? counted(count, "check") : std::to_string(count), word));
  }
  const size_t ran =
      report.scenarios().size() - std::ranges::count(report.scenarios(), Verdict::skipped, &ScenarioReport::verdict);
  if (ran == 0) counts.emplace_back("nothing was judged");
  const std::string shard = lone_shard(report);
  return fmt::format("{}; {} in {}{}", join(counts, ", "), counted(ran, "scenario"), describe(report.elapsed()),
                     shard.empty() ? "" : "; " + shard);
}

std::string summary_of(const CheckReport& check) {
  const auto& [run, result] = check.entries.front();
  const bool says_where = check.standing() == Standing::inconclusive || check.standing() == Standing::known;
  return shortened(result->summary, 160) +
         (says_where ? fmt::format(" ({})", trim(run->info.scenario + " " + result->tool)) : "");
}

std::string title_of(const Judgement& run) { return std::string(trim(run.info.scenario + " " + run.info.tool)); }

std::string remark_on(const Judgement& run) {
  if (run.end != RunEnd::complete) return std::string(split(run.reason, '\n').front());
  std::vector<std::string> names;
  for (const CheckResult& result : run.checks) {
    if (result.verdict > Verdict::pass) add_once(names, result.name);
  }
  return join(names, ", ");
}

std::string offset_of(const Moment& moment, const Evidence& evidence) {
  return moment.line == 0 ? "" : fmt::format("{:.3f} s", to_seconds(moment.t - evidence.front().t));
}

std::string place_of(const CheckReport::Entry& entry, const Finding& finding) {
  return fmt::format("{}, in {}: {}", entry.result->tool, entry.run->info.scenario, finding.phase);
}

Pairs statement_of(const CheckResult& result, const Finding& finding) {
  Pairs lines{{"expected", finding.expected}, {"observed", finding.observed}};
  if (result.is_accepted()) lines.insert(lines.begin(), {"accepted", result.known});
  return lines;
}

Pairs record_of(const Report& report) {
  std::vector<std::string> stacks;
  std::vector<std::string> tools;
  std::vector<std::string> seeds;
  std::set<std::string> starts;
  for (const Judgement& run : report.runs()) {
    const RunInfo& info = run.info;
    add_once(stacks,
             fmt::format("{} over {}", info.stack_file.empty() ? "a client" : info.stack_file, name_of(info.protocol)));
    add_once(seeds, std::to_string(info.seed));
    for (const ToolInfo& tool : info.tools)
      add_once(tools, fmt::format("{} ({}, {})", tool.name, name_of(tool.effect), tool.route));
    if (!info.started.empty()) starts.insert(info.started);
  }
  if (seeds.empty()) seeds.push_back(std::to_string(report.seed()));
  const bool has_program =
      std::ranges::any_of(report.runs(), [](const Judgement& run) { return run.info.protocol == Protocol::agent; });
  Pairs lines{{"Stack", join(stacks, "; ")},
              {"Tools", join(tools, "; ")},
              {"Started", starts.empty() ? "" : *starts.begin()},
              {"Seed", join(seeds, ", ")},
              {"Agent", has_program ? "Your program, with a script in place of its language model."
                                    : "A script, not a language model."},
              {"Judged by", fmt::format("faultdrill {}, from what the driver and the fake backend saw", kVersion)}};
  std::ranges::move(replay_lines(report), std::back_inserter(lines));
  std::erase_if(lines, [](const Pair& line) { return line.value.empty(); });
  std::ranges::move(model_lines(model_of(report)), std::back_inserter(lines));
  return lines;
}

std::vector<Stop> stops_of(const Report& report) {
  std::map<std::string_view, std::vector<std::string>> by_cause;
  std::map<std::string_view, std::string> whole_reason;
  for (const Judgement& run : report.runs()) {
    if (!was_stopped(run)) continue;
    const std::string_view cause = split(run.reason, '\n').front();
    whole_reason.emplace(cause, run.reason);
    add_once(by_cause[cause], run.info.scenario);
  }
  std::vector<Stop> stops;
  if (!report.error().empty()) stops.push_back({"the run", report.error()});
  for (const auto& [cause, scenarios] : by_cause)
    stops.push_back({shortened(join(scenarios, ", "), 200), whole_reason[cause]});
  return stops;
}

std::vector<KnownFailure> known_but_passing(const Report& report) {
  std::vector<KnownFailure> passing;
  if (!lone_shard(report).empty()) return passing;
  for (const CheckReport& check : report.checks()) {
    // The worst entry of each tool comes before its others.
    std::set<std::string_view> tools;
    for (const auto& [run, result] : check.entries) {
      if (tools.insert(result->tool).second && result->verdict == Verdict::pass && !result->known.empty())
        passing.push_back({check.name, result->tool, result->known});
    }
  }
  return passing;
}

std::vector<std::string> notes_of(const Report& report) {
  constexpr size_t kMostShown = 5;
  std::vector<std::string> notes;
  for (const Judgement& run : report.runs()) {
    for (const std::string& note : run.notes) {
      if (notes.size() < kMostShown) add_once(notes, note);
    }
  }
  for (const auto& [check, tool, reason] : known_but_passing(report)) {
    notes.push_back(
        fmt::format("{} on {} is listed as known ({}) but now passes; if it passes in all your scenarios, "
                    "remove it from known",
                    check, tool, reason));
  }
  return notes;
}

}  // namespace faultdrill
