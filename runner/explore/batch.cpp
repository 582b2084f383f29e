#include "runner/explore/batch.hpp"

#include "common/base/on_exit.hpp"
#include "runner/explore/crowd.hpp"
#include "runner/explore/player.hpp"

namespace faultdrill::explore {
namespace {

class BatchRun {
 public:
  explicit BatchRun(const Batch& batch) : batch_(batch) {}

  BatchResult run(RunShared& shared) {
    Job job = batch_.subject->job;
    job.info.seed = batch_.seed;
    result_.job = run_job(shared, job, [this](ScenarioRun& run, Rig& rig) { return play_all(run, rig); });
    // There is no telling which of a crowd's cases brought the stack down.
    result_.was_disturbed |=
        batch_.company == Company::crowd && result_.job.judgement.end == RunEnd::error && !result_.job.failed_to_start;
    for (Symptom& symptom : symptoms_of(result_.job.judgement)) blame_its_case(std::move(symptom));
    return std::move(result_);
  }

 private:
  Task<> play_all(ScenarioRun& run, Rig& rig) {
    // This may be a second try, in real time.
    marks_ = {};
    result_ = {};
    const OnExit also_after_a_crash([&] { observe_all(rig.recorder().history()); });
    Task<> playing = batch_.company == Company::crowd ? play_together(run, rig) : play_in_turn(run, rig);
    co_await playing;
    co_await sleep_until(rig.loop(), rig.backend().ledger().settles_at());
  }

  Task<> play_in_turn(ScenarioRun& run, Rig& rig) {
    Player player(run, rig, *batch_.subject);
    for (const Case* which : batch_.cases) {
      if (batch_.is_over()) break;
      if (batch_.company == Company::apart) co_await player.restart();
      marks_.places[rig.recorder().history().all<CallEnded>().back().line] = marks_.intents.size();
      co_await player.play(*which, marks_.intents.emplace_back());
    }
  }

  Task<> play_together(ScenarioRun& run, Rig& rig) {
    Crowd crowd(run, rig, *batch_.subject, marks_);
    for (const Case* which : batch_.cases) {
      if (batch_.is_over() || crowd.is_disturbed()) break;
      co_await crowd.add(*which);
    }
    co_await crowd.finish();
    result_.was_disturbed = crowd.is_disturbed();
  }

  void observe_all(const History& history) {
    const Index index(history);
    const Trial trial(index, history.info().tools.front());
    result_.starts = history.all<StackStarted>().size();
    for (const Id intent : marks_.intents) {
      if (intent > index.intents().size()) return;
      result_.seen.push_back(observe(trial, *index.intents()[intent - 1].calls.front()));
    }
  }

  void blame_its_case(Symptom symptom) {
    if (result_.seen.empty() || (symptom.cause.kind == Cause::Kind::crash && result_.job.failed_to_start)) return;
    const auto later = marks_.places.upper_bound(symptom.line);
    const size_t place = later == marks_.places.begin() ? 0 : std::prev(later)->second;
    result_.seen[std::min(place, result_.seen.size() - 1)].symptoms.push_back(std::move(symptom));
  }

  const Batch& batch_;
  Marks marks_;
  BatchResult result_;
};

}  // namespace

BatchResult run_batch(RunShared& shared, const Batch& batch) { return BatchRun(batch).run(shared); }

}  // namespace faultdrill::explore
