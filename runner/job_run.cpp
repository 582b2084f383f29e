#include "runner/job_run.hpp"

namespace faultdrill {
namespace {

Judgement end_history(Recorder& recorder, const RunEnded& ended, bool with_chart = false) {
  recorder.record(ended);
  recorder.flush();
  return judge(recorder.history(), {}, with_chart);
}

/// For a job that needs no stack.
Judgement judge_unrun(const Job& job, RunEnd state, std::string_view reason, const std::filesystem::path& file) {
  Recorder recorder(job.info, {.clock = [] { return Time(); }, .file = file, .defer = [](const auto&) {}});
  return end_history(recorder, {.state = state, .reason = reason});
}

/// Nothing if the history cannot be trusted.
std::optional<JobResult> try_job(RunShared& shared, const Job& job, const Steering& steering) {
  Rig rig(shared, job.info, job.history_file);
  Loop& loop = rig.loop();
  rig.stop_if_spoiled();
  ScenarioRun run(rig, job);
  RunEnd state = RunEnd::complete;
  std::string reason;
  const auto noting_errors = [&](const std::function<void()>& action) {
    try {
      action();
    } catch (const std::exception& error) {
      state = RunEnd::error;
      reason += (reason.empty() ? "" : "\n") + std::string(error.what());
    }
  };
  noting_errors([&] {
    Task<> work = run.run([&] { return steering ? steering(run, rig) : run.run_scenario_phases(); });
    if (loop.run(finishes_before(loop, work, shared.interrupt))) return work.result();
    state = RunEnd::interrupted;
    reason = "interrupted";
  });
  if (reason.empty() && run.left_out_phases()) reason = "a call got no answer, so the later phases were left out";
  noting_errors([&] { loop.run(run.clean_up()); });
  const std::string real_time = rig.settle_clock();
  if (rig.is_spoiled()) return std::nullopt;
  // A second try would replace the history of writes that an upstream still holds.
  const bool left_records = !shared.stack.backend.upstreams.empty() && rig.backend().ledger().commits() > 0;
  const RunEnded ended{.state = state, .reason = reason, .elapsed = loop.real_now(), .real_time = real_time};
  return JobResult{end_history(rig.recorder(), ended, shared.options.charts),
                   state == RunEnd::error && run.was_starting() && !left_records};
}

}  // namespace

JobResult run_job(RunShared& shared, const Job& job, const Steering& steering) {
  try {
    if (!job.skipped.empty()) return {judge_unrun(job, RunEnd::skipped, job.skipped, job.history_file)};
    while (!shared.interrupt.raised()) {
      if (std::optional<JobResult> result = try_job(shared, job, steering)) return std::move(*result);
    }
    return {judge_unrun(job, RunEnd::interrupted, "interrupted", job.history_file)};
  } catch (const std::exception& error) {
    return {judge_unrun(job, RunEnd::error, error.what(), {})};
  }
}

}  // namespace faultdrill
