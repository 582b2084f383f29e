#include "runner/real_time.hpp"

#include "runner/replay.hpp"

namespace faultdrill {
namespace {

Duration estimate(const Traffic& traffic) {
  // A call that meets a fault, with its retries.
  constexpr Duration kCall = 300ms;
  const Duration each = traffic.rate ? traffic.rate->interval() : traffic.poll.value_or(traffic.pause) + kCall;
  return std::min(traffic.lasts, scaled(each, static_cast<double>(traffic.intents) / traffic.concurrency));
}

Duration estimate_playing(const Traffic& traffic, const Job& job, const Replay& replay) {
  const std::vector<const Recording::Call*> calls = replay.calls_for(traffic, job.called);
  return calls.empty() ? 0s : calls.back()->at - calls.front()->at;
}

Duration estimate(const Job& job, const Replay* replay) {
  constexpr Duration kStartAndWatch = 3s;
  Duration total = kStartAndWatch;
  for (const PhasePlan& phase : job.scenario->outline(job.main_tool().info.promises)) {
    total += phase.wait;
    if (!phase.traffic) continue;
    total +=
        replay && phase.traffic->recorded ? estimate_playing(*phase.traffic, job, *replay) : estimate(*phase.traffic);
  }
  return total;
}

}  // namespace

RealTime::RealTime(const StackFile& stack, const RunOptions& options) {
  if (options.real_time) {
    reason_ = "--real-time was given";
  } else if (stack.is_already_running()) {
    reason_ = "the stack is already running, so it cannot share the clock";
  } else if (!stack.backend.upstreams.empty()) {
    reason_ = "requests are passed on to an upstream, which cannot share the clock";
  }
}

void RealTime::fall_back(const std::string& why) {
  const std::scoped_lock lock(mutex_);
  if (reason_.empty()) reason_ = why;
}

std::string RealTime::reason() const {
  const std::scoped_lock lock(mutex_);
  return reason_;
}

Duration estimate_duration(const std::vector<const Job*>& jobs, size_t workers, const Replay* replay) {
  std::vector<Duration> busy_until(workers);
  Duration alone{};
  for (const Job* job : jobs) {
    if (job->skipped.empty())
      (job->needs_solitude ? alone : *std::ranges::min_element(busy_until)) += estimate(*job, replay);
  }
  return std::ranges::max(busy_until) + alone;
}

}  // namespace faultdrill
