#include "runner/explore/explore.hpp"

#include <fmt/format.h>

#include "assertions/checks.hpp"
#include "common/config/document.hpp"
#include "runner/explore/findings.hpp"
#include "runner/explore/summary.hpp"
#include "runner/safety_gate.hpp"

namespace faultdrill::explore {
namespace {

/// Beyond the budget. A failure is confirmed however long that takes.
constexpr Duration kTimeToShrink = 15s;

constexpr std::string_view kScenario = R"(
tools: all
phases: [{traffic: {}}]
checks: [bounded-attempts, no-duplicate-effects, reconciles-lost-writes, truthful-outcome, faithful-retries,
         honors-retry-after, backs-off, meets-deadline, retries-only-transient, error-contract, safe-fallback]
)";

/// Why the search says less than was asked of it, or nothing.
std::string shortfall(const Exploration& covered, const Options& options) {
  const size_t depth = covered.merged_depth + 1;
  if (depth > options.required_depth()) return "";
  const bool is_cut_off =
      std::ranges::any_of(covered.tools, [&](const ToolCoverage& tool) { return tool.depths[depth - 1].left > 0; });
  if (!is_cut_off) return fmt::format("most calls at depth {} ended before their last fault", depth);
  if (covered.ended_by == SearchEnd::interrupt) return fmt::format("interrupted at depth {}", depth);
  return fmt::format("cut off at depth {}; raise --{}, or name a --tool", depth, name_of(covered.ended_by));
}

std::vector<Unconfirmed> unconfirmed_of(const Inquiry& inquiry, const std::vector<Subject>& subjects) {
  std::vector<Unconfirmed> all;
  for (const Suspect& suspect : inquiry.open) {
    if (suspect.cause.kind == Cause::Kind::doubt) continue;
    const Subject& subject = subjects[suspect.subject];
    const auto& [which, sighting] = *suspect.sightings.begin();
    all.push_back(
        {suspect.cause.check, subject.tool().name, describe(which, subject.faults), sighting.observed, suspect.cases});
  }
  return all;
}

void search_subjects(RunShared& shared, std::vector<Subject>& subjects, const Options& options, Result& result) {
  Lab lab(shared, subjects);
  // The embedded gateway's clock jumps for nothing, so a crowd would gain it nothing.
  const bool may_crowd = !shared.stack.gateway || shared.options.real_time;
  Search search(lab, subjects, options, Random(shared.options.seed).derive("cases"), may_crowd);
  search.run();
  Exploration& exploration = result.exploration.emplace(search.coverage());
  // Shrinking judges more calls, which say nothing about the tool as a whole.
  std::vector<Lab::Totals> totals;
  for (size_t place = 0; place < subjects.size(); ++place) totals.push_back(lab.totals(place));

  lab.allow(kTimeToShrink);
  const Inquiry inquiry = inquire(shared, lab, subjects, search);
  exploration.unconfirmed = unconfirmed_of(inquiry, subjects);
  if (shared.interrupt.raised()) exploration.ended_by = SearchEnd::interrupt;
  for (size_t place = 0; place < subjects.size(); ++place) {
    Judgement& run = result.runs.emplace_back(judge_search(place, subjects[place], totals[place], inquiry));
    if (std::string reason = shortfall(exploration, options); !reason.empty())
      add_doubt(run, "coverage", std::move(reason));
    if (!shared.interrupt.raised()) continue;
    run.end = RunEnd::interrupted;
    run.reason = "interrupted";
    run.verdict = Verdict::inconclusive;
  }
  for (Found& found : write_findings(inquiry.confirmed, subjects, options.out)) {
    exploration.found.push_back(std::move(found.scenario));
    std::ranges::move(found.runs, std::back_inserter(result.runs));
  }
}

}  // namespace

Scenario search_scenario(const std::vector<std::string>& wanted) {
  Scenario scenario = read_scenario(parse_document("explore", std::string(kScenario)), check_names());
  for (const std::string& check : wanted) {
    if (std::ranges::count(scenario.checks, check) > 0) continue;
    throw Error(
        fmt::format("{0} needs more than one call's faults, so explore cannot judge it\n  hint: use "
                    "\"faultdrill run --check {0}\"",
                    check));
  }
  return scenario;
}

Result explore(const StackFile& stack, const std::vector<Job>& jobs, const RunOptions& run_options,
               const Options& options, Interrupt& interrupt) {
  RunShared shared{stack, run_options, interrupt};
  pass_safety_gate(shared, jobs);
  if (const std::string reason = shared.real_time.reason(); !reason.empty())
    options.on_progress(fmt::format("Running in real time, because {}. Far fewer cases fit in the time.", reason));
  Result result;
  std::vector<Subject> subjects;
  for (const Job& job : jobs) {
    if (job.skipped.empty()) {
      subjects.push_back({job});
    } else {
      result.runs.push_back(run_job(shared, job).judgement);
    }
  }
  if (!subjects.empty()) search_subjects(shared, subjects, options, result);
  return result;
}

}  // namespace faultdrill::explore
