#include "runner/explore/confirm.hpp"

#include "assertions/checks.hpp"
#include "common/config/document.hpp"
#include "runner/job_run.hpp"

namespace faultdrill::explore {
namespace {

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

std::optional<Confirmed> confirm(RunShared& shared, const Subject& subject, const Lead& lead, const Cause& cause) {
  CaseFile file = case_file(lead.which, subject, lead.repeats);
  file.checks = cause.check.empty() ? subject.job.info.checks : std::vector{cause.check};
  std::optional<Judgement> judgement = reproduce(shared, file, cause, shared.options.seed);
  if (!judgement || !reproduce(shared, file, cause, shared.options.seed + 1)) return std::nullopt;
  return Confirmed{lead.which, lead.repeats, cause, std::move(file), std::move(*judgement)};
}

}  // namespace faultdrill::explore
