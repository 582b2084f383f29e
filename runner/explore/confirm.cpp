#include "runner/explore/confirm.hpp"

#include "assertions/checks.hpp"
#include "common/config/document.hpp"
#include "runner/job_run.hpp"

namespace faultdrill::explore {
namespace {

/// As many as `backs-off` needs to tell a fast loop from jitter.
constexpr int kManyCalls = 20;

/// The judgement, if it shows the cause.
std::optional<Judgement> reproduce(RunShared& shared, const CaseFile& file, const Cause& cause, uint64_t seed) {
  const std::vector scenarios{read_scenario(parse_document("found.yaml", file.text()), check_names())};
  const RunOptions options{.seed = seed, .tools = file.tools, .allow_writes = shared.options.allow_writes};
  JobResult result = run_job(shared, plan_jobs(shared.stack, scenarios, options).front());
  if (result.failed_to_start || std::ranges::count(symptoms_of(result.judgement), cause, &Symptom::cause) == 0)
    return std::nullopt;
  return std::move(result.judgement);
}

}  // namespace

std::optional<Confirmed> confirm(RunShared& shared, const Subject& subject, const Case& which, const Cause& cause) {
  for (const int repeats : {1, kManyCalls}) {
    const bool is_chance = repeats == 1 && cause.check == kBacksOff.name;
    if (is_chance || (repeats > 1 && which.stagger)) continue;
    CaseFile file = case_file(which, subject, repeats);
    file.checks = cause.check.empty() ? subject.job.info.checks : std::vector{cause.check};
    std::optional<Judgement> judgement = reproduce(shared, file, cause, shared.options.seed);
    if (judgement && reproduce(shared, file, cause, shared.options.seed + 1))
      return Confirmed{which, cause, std::move(file), std::move(*judgement)};
  }
  return std::nullopt;
}

}  // namespace faultdrill::explore
