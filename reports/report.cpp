#include "reports/report.hpp"

#include <fmt/format.h>

#include "assertions/checks.hpp"

namespace faultdrill {
namespace {

template <typename Item>
Item& named(std::vector<Item>& items, const std::string& name) {
  const auto found = std::ranges::find(items, name, &Item::name);
  return found == items.end() ? items.emplace_back(Item{name}) : *found;
}

void add_results(std::vector<CheckReport>& checks, const Judgement& run) {
  for (const CheckResult& result : run.checks) {
    named(checks, result.name).entries.push_back({&run, &result});
  }
}

/// The worst first; among equals the heaviest, and then a scenario that is mainly about the check.
void put_in_order(std::vector<CheckReport>& checks) {
  for (CheckReport& check : checks) {
    std::ranges::stable_sort(check.entries, std::greater(), [&](const CheckReport::Entry& entry) {
      const RunInfo& info = entry.run->info;
      return std::tuple(standing_of(*entry.result), entry.result->weight, info.checks.front() == check.name,
                        info.figures.empty(), entry.result->findings.size());
    });
    check.verdict = check.first().verdict;
  }
}

}  // namespace

Standing standing_of(Verdict verdict) { return *enum_named<Standing>(name_of(verdict)); }

Standing standing_of(const CheckResult& result) {
  return result.is_accepted() ? Standing::known : standing_of(result.verdict);
}

Standing standing_of(const Judgement& run) {
  const bool has_known = std::ranges::any_of(run.checks, &CheckResult::is_accepted);
  return run.verdict == Verdict::pass && has_known ? Standing::known : standing_of(run.verdict);
}

Report::Report(std::vector<Judgement> runs, uint64_t seed, Duration elapsed, std::string error,
               std::optional<Exploration> exploration)
    : runs_(std::move(runs)),
      seed_(seed),
      elapsed_(elapsed),
      error_(std::move(error)),
      exploration_(std::move(exploration)) {
  std::ranges::stable_sort(runs_, {}, [](const Judgement& run) { return std::tie(run.info.scenario, run.info.tool); });
  for (const Judgement& run : runs_) {
    ScenarioReport& scenario = named(scenarios_, run.info.scenario);
    scenario.verdict = worse(scenario.verdict, run.verdict);
    scenario.elapsed += run.elapsed;
    scenario.simulated += run.simulated;
    scenario.runs.push_back(&run);
    add_results(scenario.checks, run);
    add_results(checks_, run);
    verdict_ = worse(verdict_, run.verdict);
  }
  if (verdict_ == Verdict::skipped) verdict_ = Verdict::inconclusive;
  for (ScenarioReport& scenario : scenarios_) put_in_order(scenario.checks);
  put_in_order(checks_);
  const std::vector<std::string> names = check_names();
  std::ranges::stable_sort(checks_, {}, [&](const CheckReport& check) { return std::ranges::find(names, check.name); });
}

bool Report::was_stopped() const { return !error_.empty() || std::ranges::any_of(runs_, faultdrill::was_stopped); }

bool Report::is_only_in_doubt() const {
  const auto judged_something = [](const Judgement& run) {
    return std::ranges::any_of(run.checks, [](const CheckResult& result) {
      return result.verdict == Verdict::pass || result.verdict == Verdict::fail;
    });
  };
  return verdict_ == Verdict::inconclusive && !was_stopped() && std::ranges::any_of(runs_, judged_something);
}

std::vector<CheckReport> Report::failures() const {
  std::vector<CheckReport> groups;
  for (const CheckReport& check : checks_) {
    for (const CheckReport::Entry& entry : check.entries) {
      const CheckResult& result = *entry.result;
      if (result.verdict != Verdict::fail) continue;
      auto group = std::ranges::find_if(groups, [&](const CheckReport& each) {
        return each.name == check.name && each.standing() == standing_of(result) &&
               (!result.is_accepted() || each.first().tool == result.tool);
      });
      if (group == groups.end()) group = groups.insert(group, {check.name, Verdict::fail});
      group->entries.push_back(entry);
    }
  }
  std::ranges::stable_sort(groups, std::greater(), &CheckReport::standing);
  return groups;
}

std::string rerun_command(const CheckReport::Entry& entry) {
  const RunInfo& info = entry.run->info;
  // The traffic of `serve` was the user's own, so only the judging can be repeated.
  if (info.scenario == "serve" && info.stack_file.empty())
    return fmt::format("faultdrill check {} --check {}", shell_quoted(info.scenario_file),
                       shell_quoted(entry.result->name));
  std::string command = info.recording ? "faultdrill replay " + shell_quoted(info.recording->file) : "faultdrill run";
  command += " " + shell_quoted(info.scenario_file.empty() ? info.scenario : info.scenario_file);
  if (info.recording && info.recording->speed != 1) command += fmt::format(" --speed {}", info.recording->speed);
  if (info.stack_file != "faultdrill.yaml") command += " -c " + shell_quoted(info.stack_file);
  if (!info.tool.empty()) command += " --tool " + shell_quoted(info.tool);
  return fmt::format("{} --check {} --seed {}{}", command, shell_quoted(entry.result->name), info.seed,
                     info.allow_writes ? " --allow-writes" : "");
}

}  // namespace faultdrill
