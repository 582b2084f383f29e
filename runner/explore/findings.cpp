#include "runner/explore/findings.hpp"

#include <fmt/format.h>

#include <set>

#include "common/base/files.hpp"

namespace faultdrill::explore {
namespace {

using Group = std::vector<const Confirmed*>;

std::vector<Group> by_steps(const std::vector<Confirmed>& confirmed) {
  std::vector<Group> groups;
  for (const Confirmed& each : confirmed) {
    const auto same = std::ranges::find(groups, each.file.phases, [](const Group& one) { return one[0]->file.phases; });
    (same == groups.end() ? groups.emplace_back() : *same).push_back(&each);
  }
  return groups;
}

std::string remark_on(const Confirmed& confirmed) {
  const std::vector<Symptom> symptoms = symptoms_of(confirmed.judgement);
  const std::string& observed = std::ranges::find(symptoms, confirmed.cause, &Symptom::cause)->observed;
  const std::string& check = confirmed.cause.check;
  return fmt::format("  {}{}: {}", confirmed.judgement.info.tool, check.empty() ? "" : ", " + check,
                     shortened(observed, 160));
}

CaseFile shared_file(const Group& group) {
  CaseFile file = group.front()->file;
  file.remarks = {"Found by faultdrill explore. On a fresh stack it showed:"};
  for (const Confirmed* each : group) {
    add_once(file.remarks, remark_on(*each));
    add_once(file.tools, each->file.tools.front());
    for (const std::string& check : each->file.checks) add_once(file.checks, check);
  }
  if (!std::ranges::all_of(group, &Confirmed::is_shrunk))
    file.remarks.emplace_back("Time ran out while it was being shrunk, so a simpler one may fail too.");
  return file;
}

/// One for each tool, with only what failed.
std::vector<Judgement> runs_of(const Group& group, const std::filesystem::path& path) {
  std::vector<Judgement> runs;
  for (const Confirmed* each : group) {
    const Judgement& judged = each->judgement;
    auto run = std::ranges::find(runs, judged.info.tool, [](const Judgement& one) { return one.info.tool; });
    if (run == runs.end()) {
      run = runs.insert(run, judged);
      run->checks.clear();
      run->info.scenario = path.stem();
      run->info.scenario_file = path;
    }
    run->verdict = worse(run->verdict, judged.verdict);
    for (const CheckResult& result : judged.checks) {
      if (result.verdict == Verdict::fail && std::ranges::count(run->checks, result.name, &CheckResult::name) == 0)
        run->checks.push_back(result);
    }
  }
  return runs;
}

}  // namespace

std::vector<Found> write_findings(const std::vector<Confirmed>& confirmed, const std::vector<Subject>& subjects,
                                  const std::filesystem::path& folder) {
  std::vector<Found> all;
  std::set<std::string> names;
  for (const Group& group : by_steps(confirmed)) {
    const Confirmed& first = *group.front();
    std::string name = fmt::format("{}-{}", first.cause.check.empty() ? "crash" : first.cause.check,
                                   slug_of(first.which, subjects[first.which.subject].faults));
    while (!names.insert(name).second) name += "_";
    const std::filesystem::path path = folder / (name + ".yaml");
    const CaseFile file = shared_file(group);
    Found& found = all.emplace_back();
    found.scenario = {path, !folder.empty(), file.text(), file.tools, file.checks, first.which.steps()};
    found.runs = runs_of(group, path);
    if (found.scenario.is_saved) write_file(path, found.scenario.text);
  }
  return all;
}

}  // namespace faultdrill::explore
