#include "runner/explore/batch.hpp"

#include "common/base/on_exit.hpp"
#include "runner/explore/player.hpp"

namespace faultdrill::explore {
namespace {

/// Where a case is in the history.
struct Mark {
  /// The last line of the healthy call before it.
  uint32_t after_line = 0;
  Id intent = 0;
};

void observe_all(const History& history, const std::deque<Mark>& marks, BatchResult& result) {
  const Index index(history);
  const Trial trial(index, history.info().tools.front());
  result.starts = history.all<StackStarted>().size();
  result.seen.clear();
  for (const Mark& mark : marks) {
    if (mark.intent > index.intents().size()) return;
    result.seen.push_back(observe(trial, *index.intents()[mark.intent - 1].calls.front()));
  }
}

Task<> play_all(ScenarioRun& run, Rig& rig, const Batch& batch, std::deque<Mark>& marks, BatchResult& result) {
  const History& history = rig.recorder().history();
  const OnExit also_after_a_crash([&] { observe_all(history, marks, result); });
  Player player(run, rig, *batch.subject);
  for (const Case* which : batch.cases) {
    if (batch.is_over()) break;
    if (batch.apart) co_await player.restart();
    marks.push_back({history.all<CallEnded>().back().line});
    co_await player.play(*which, marks.back().intent);
  }
  co_await sleep_until(rig.loop(), rig.backend().ledger().settles_at());
}

}  // namespace

BatchResult run_batch(RunShared& shared, const Batch& batch) {
  Job job = batch.subject->job;
  job.info.seed = batch.seed;
  std::deque<Mark> marks;
  BatchResult result;
  result.job = run_job(shared, job, [&](ScenarioRun& run, Rig& rig) {
    // It may be a second try, in real time.
    marks.clear();
    return play_all(run, rig, batch, marks, result);
  });
  marks.resize(result.seen.size());
  for (Symptom& symptom : symptoms_of(result.job.judgement)) {
    if (marks.empty() || (symptom.cause.kind == Cause::Kind::crash && result.job.failed_to_start)) continue;
    const auto later = std::ranges::upper_bound(marks, symptom.line, {}, &Mark::after_line);
    result.seen[std::max<ptrdiff_t>(later - marks.begin(), 1) - 1].symptoms.push_back(std::move(symptom));
  }
  return result;
}

}  // namespace faultdrill::explore
