#include "runner/suite.hpp"

#include <fmt/format.h>

#include "runner/job_run.hpp"
#include "runner/safety_gate.hpp"
#include "runner/workers.hpp"

namespace faultdrill {
namespace {

bool may_do_better_alone(const JobResult& result, const StackFile& stack) {
  // The gate has seen it start, so it may need a file or a port of its own that the stack file does not show.
  if (result.failed_to_start) return true;
  // A second try would replace a failure's proof, or the history of writes that an upstream still holds.
  return result.judgement.verdict == Verdict::inconclusive && stack.backend.upstreams.empty() &&
         std::ranges::any_of(result.judgement.checks, &CheckResult::is_within_noise);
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
    side_by_side(together.size(), workers, [&](size_t place) { run_one(together[place], false); });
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
    on_progress_({.notice = fmt::format("Running in real time, because {}. That should take roughly {}.", reason,
                                        describe(std::chrono::ceil<std::chrono::seconds>(
                                            estimate_duration(left, workers_, shared_.options.replay))))});
  }

  void run_one(size_t position, bool is_alone) {
    const Job& job = jobs_[position];
    std::unique_lock lock(mutex_);
    announce_real_time();
    progress_.running.push_back(job.title());
    progress_.latest = nullptr;
    on_progress_(progress_);
    lock.unlock();
    JobResult outcome = run_job(shared_, job);
    lock.lock();
    std::erase(progress_.running, job.title());
    announce_real_time();
    if (!is_alone && may_do_better_alone(outcome, shared_.stack)) return alone_.push_back(position);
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
  RunShared shared{stack, options, interrupt};
  pass_safety_gate(shared, jobs);
  return Suite(shared, jobs, on_progress).run(worker_count(stack, options));
}

}  // namespace faultdrill
