#include "runner/inspect/inspector.hpp"

#include <fmt/format.h>

#include "runner/inspect/breaker.hpp"
#include "runner/inspect/limits.hpp"
#include "runner/inspect/retries.hpp"
#include "runner/job_run.hpp"
#include "runner/safety_gate.hpp"
#include "runner/workers.hpp"

namespace faultdrill::inspect {
namespace {

enum class Topic : uint8_t { limits, retries, breaker };
constexpr auto names_of(Topic /*tag*/) { return name_list("limits", "retries", "breaker"); }
constexpr size_t kTopics = names_of(Topic{}).size();

/// One topic on one tool: a job with a stack and a history of its own.
struct Study {
  Topic topic;
  size_t tool;
};

/// Starts from nothing, since a job may be run again.
Task<> run_study(Lab& lab, Topic topic, ToolFindings& findings) {
  if (topic == Topic::limits) return study_limits(lab, findings.limits = {});
  if (topic == Topic::retries) return study_retries(lab, findings.retries = {});
  return study_breaker(lab, findings.breaker = {});
}

Task<> steer(ScenarioRun& run, Rig& rig, const Job& job, Topic topic, ToolFindings& findings, bool& out_of_time) {
  Lab lab(run, rig, job, topic == Topic::limits ? Limits() : findings.limits);
  out_of_time = false;
  try {
    co_await run_study(lab, topic, findings);
  } catch (const OutOfTime&) {
    out_of_time = true;
  }
}

class Inspector {
 public:
  Inspector(StackFile stack, const RunOptions& options, Interrupt& interrupt,
            const std::function<void(const std::string&)>& on_progress)
      : stack_(std::move(stack)), shared_{stack_, options, interrupt}, on_progress_(on_progress) {
    plan();
  }

  Inspection run() {
    pass_safety_gate(shared_, jobs_);
    for (ToolOptions& tool : stack_.tools) tool.info.promises = {};
    run_all(for_each_tool(Topic::limits));
    keep_under_limits();
    std::vector<Study> studies = for_each_tool(Topic::retries);
    studies.insert(studies.begin(), {Topic::breaker, 0});
    run_all(studies);
    run_all(breakers_left());
    result_.real_time = shared_.real_time.reason();
    return std::move(result_);
  }

 private:
  void plan() {
    for (const std::string_view topic : names_of(Topic{}))
      scenarios_.push_back({.name = fmt::format("inspect-{}", topic), .watch = 0s});
    jobs_ = plan_steered_jobs(stack_, scenarios_, shared_.options);
    for (size_t job = 0; job < jobs_.size(); job += kTopics) result_.tools.push_back({.tool = jobs_[job].tool->info});
  }

  [[nodiscard]] std::vector<Study> for_each_tool(Topic topic) const {
    std::vector<Study> studies;
    for (size_t tool = 0; tool < result_.tools.size(); ++tool) studies.push_back({topic, tool});
    return studies;
  }

  void keep_under_limits() {
    for (const ToolFindings& findings : result_.tools) {
      Promises& pace = std::ranges::find(stack_.tools, findings.tool.name, [](const ToolOptions& tool) {
                         return tool.info.name;
                       })->info.promises;
      pace.rate = findings.limits.rate ? findings.limits.rate : findings.tool.promises.rate;
      pace.burst = findings.limits.rate ? findings.limits.burst : findings.tool.promises.burst;
    }
  }

  /// The tools that the first one's breaker shut out have no other.
  std::vector<Study> breakers_left() {
    const Breaker& first = result_.tools.front().breaker;
    std::vector<Study> studies;
    for (size_t tool = 1; tool < result_.tools.size(); ++tool) {
      if (std::ranges::count(first.shared_with, result_.tools[tool].tool.name) > 0) {
        result_.tools[tool].breaker = first;
      } else {
        studies.push_back({Topic::breaker, tool});
      }
    }
    return studies;
  }

  void run_all(const std::vector<Study>& studies) {
    std::vector<Study> alone;
    side_by_side(studies.size(), workers_,
                 [&](size_t place) { run_one(studies[place], workers_ > 1 ? &alone : nullptr); });
    for (const Study& study : alone) run_one(study, nullptr);
  }

  /// One whose stack does not start beside others goes into `alone`, if that is given.
  void run_one(const Study& study, std::vector<Study>* alone) {
    const Job& job = jobs_[study.tool * kTopics + static_cast<size_t>(study.topic)];
    std::unique_lock lock(mutex_);
    announce_real_time();
    lock.unlock();
    bool out_of_time = false;
    const JobResult outcome = run_job(shared_, job, [&](ScenarioRun& run, Rig& rig) {
      return steer(run, rig, job, study.topic, result_.tools[study.tool], out_of_time);
    });
    lock.lock();
    if (outcome.failed_to_start && alone) return alone->push_back(study);
    const Judgement& ended = outcome.judgement;
    const std::string title = fmt::format("{} of {}", name_of(study.topic), job.info.tool);
    result_.end = std::max(result_.end, ended.end);
    result_.simulated += ended.simulated;
    if (ended.end != RunEnd::complete) result_.notes.push_back(fmt::format("{}: {}", title, ended.reason));
    if (out_of_time) result_.notes.push_back(fmt::format("{}: stopped after {}", title, describe(kStudyBudget)));
    on_progress_(fmt::format("measured the {}, in {}", title, describe(ended.elapsed)));
  }

  void announce_real_time() {
    const std::string reason = shared_.real_time.reason();
    if (reason.empty() || std::exchange(announced_, true)) return;
    const size_t tools = result_.tools.size();
    const auto rounds = [&](size_t studies) { return static_cast<int>((studies + workers_ - 1) / workers_); };
    const Duration most = kStudyBudget * (rounds(tools) + rounds(tools + 1) + rounds(tools - 1));
    on_progress_(
        fmt::format("Running in real time, because {}. That takes about {} minutes at most.", reason, most / 1min));
  }

  StackFile stack_;
  RunShared shared_;
  const std::function<void(const std::string&)>& on_progress_;
  const size_t workers_ = worker_count(stack_, shared_.options);
  std::vector<Scenario> scenarios_;
  /// For each tool, one for each topic.
  std::vector<Job> jobs_;
  std::mutex mutex_;
  bool announced_ = false;
  Inspection result_;
};

}  // namespace

Inspection inspect_stack(StackFile stack, const RunOptions& options, Interrupt& interrupt,
                         const std::function<void(const std::string&)>& on_progress) {
  if (stack.stack.protocol == Protocol::agent) {
    throw Error(
        "inspect cannot tell an agent program's repeats from its tools' retries\n  hint: inspect the server or the "
        "proxy that its tools call");
  }
  return Inspector(std::move(stack), options, interrupt, on_progress).run();
}

}  // namespace faultdrill::inspect
