#include "runner/suite.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <thread>

#include "runner/safety_gate.hpp"
#include "runner/scenario_run.hpp"

namespace faultdrill {
namespace {

struct JobResult {
  Judgement judgement;
  bool failed_to_start = false;
  /// The stack proved unsafe after a jump, so the job was not judged.
  bool spoiled = false;
};

size_t cores() { return std::max(1U, std::thread::hardware_concurrency()); }

/// Scenarios mostly wait, so memory runs out before the processors do.
size_t default_jobs(const StackFile& stack, const RunOptions& options) {
  constexpr size_t kJobsForEachCore = 16;
  constexpr size_t kMostJobs = 64;
  constexpr size_t kMemoryForEachJob = size_t{512} << 20;
  if (stack.gateway && !options.real_time) return cores();
  const auto memory = static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<size_t>(sysconf(_SC_PAGESIZE));
  return std::clamp<size_t>(std::min(kJobsForEachCore * cores(), memory / kMemoryForEachJob), 2, kMostJobs);
}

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

JobResult run_job(RunShared& shared, const Job& job) {
  if (!job.skipped.empty()) return {judge_unrun(job, RunEnd::skipped, job.skipped, job.history_file)};
  if (shared.interrupt.raised()) return {judge_unrun(job, RunEnd::interrupted, "interrupted", job.history_file)};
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
    Task<> work = run.run();
    if (loop.run(finishes_before(loop, work, shared.interrupt))) return work.result();
    state = RunEnd::interrupted;
    reason = "interrupted";
  });
  if (reason.empty() && run.left_out_phases()) reason = "a call got no answer, so the later phases were left out";
  noting_errors([&] { loop.run(run.clean_up()); });
  const std::string real_time = rig.settle_clock();
  if (rig.is_spoiled()) return {.spoiled = true};
  return {end_history(rig.recorder(),
                      {.state = state, .reason = reason, .elapsed = loop.real_now(), .real_time = real_time},
                      shared.options.charts),
          state == RunEnd::error && run.was_starting()};
}

class Suite {
 public:
  Suite(RunShared& shared, const std::vector<Job>& jobs, const std::function<void(const SuiteProgress&)>& on_progress)
      : shared_(shared),
        jobs_(jobs),
        on_progress_(on_progress),
        judgements_(jobs.size()),
        progress_{.total = jobs.size()} {}

  std::vector<Judgement> run(size_t workers) {
    workers_ = workers;
    std::vector<size_t> together;
    for (size_t job = 0; job < jobs_.size(); ++job)
      (jobs_[job].needs_solitude || workers == 1 ? alone_ : together).push_back(job);
    std::atomic<size_t> next = 0;
    {
      std::vector<std::jthread> threads;
      while (threads.size() < std::min(workers, together.size())) {
        threads.emplace_back([&] {
          for (size_t place = next++; place < together.size(); place = next++) run_one(together[place], false);
        });
      }
    }
    for (const size_t job : alone_) run_one(job, true);
    return std::move(judgements_);
  }

 private:
  void announce_real_time() {
    const std::string reason = shared_.real_time.reason();
    if (reason.empty() || std::exchange(announced_, true)) return;
    std::vector<const Job*> left;
    for (size_t job = 0; job < jobs_.size(); ++job) {
      if (judgements_[job].info.scenario.empty()) left.push_back(&jobs_[job]);
    }
    on_progress_(
        {.notice = fmt::format("Running in real time, because {}. That should take roughly {}.", reason,
                               describe(std::chrono::ceil<std::chrono::seconds>(estimate_duration(left, workers_))))});
  }

  void run_one(size_t position, bool is_alone) {
    const Job& job = jobs_[position];
    std::unique_lock lock(mutex_);
    announce_real_time();
    progress_.running.push_back(job.title());
    progress_.latest = nullptr;
    on_progress_(progress_);
    lock.unlock();
    JobResult outcome;
    try {
      outcome = run_job(shared_, job);
    } catch (const std::exception& error) {
      outcome = {judge_unrun(job, RunEnd::error, error.what(), {})};
    }
    lock.lock();
    std::erase(progress_.running, job.title());
    announce_real_time();
    if (outcome.spoiled) {
      lock.unlock();
      return run_one(position, is_alone);
    }
    // The gate has seen it start, so it may need a file or a port of its own that the stack file does not show.
    if (outcome.failed_to_start && !is_alone) return alone_.push_back(position);
    progress_.latest = &(judgements_[position] = std::move(outcome.judgement));
    ++progress_.done;
    on_progress_(progress_);
  }

  RunShared& shared_;
  const std::vector<Job>& jobs_;
  const std::function<void(const SuiteProgress&)>& on_progress_;
  std::mutex mutex_;
  std::vector<Judgement> judgements_;
  std::vector<size_t> alone_;
  SuiteProgress progress_;
  size_t workers_ = 1;
  bool announced_ = false;
};

}  // namespace

std::vector<Judgement> run_suite(const StackFile& stack, const std::vector<Job>& jobs, const RunOptions& options,
                                 Interrupt& interrupt, const std::function<void(const SuiteProgress&)>& on_progress) {
  RunShared shared{stack, options, interrupt, stack.stack.era,
                   std::counting_semaphore<>(static_cast<ptrdiff_t>(cores()))};
  pass_safety_gate(shared, jobs);
  const size_t workers = options.jobs == 0 ? default_jobs(stack, options) : options.jobs;
  return Suite(shared, jobs, on_progress).run(stack.has_fixed_address() ? 1 : workers);
}

}  // namespace faultdrill
