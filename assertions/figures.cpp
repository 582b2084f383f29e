#include "assertions/figures.hpp"

#include <algorithm>
#include <utility>

#include "assertions/sample.hpp"
#include "assertions/timeline.hpp"
#include "assertions/trial.hpp"

namespace faultdrill {
namespace {

void add_call(PhaseSignals& signals, const Call& call) {
  ++signals.calls;
  signals.errors += !call.claims_success();
  signals.fast_rejections += call.rejected();
  signals.retries += call.attempts.size() - !call.attempts.empty();
  bool used_second_backend = false;
  for (const Attempt* attempt : call.attempts) {
    signals.throttled += attempt->status() == 429;
    signals.timeouts += attempt->failure_kind() == "timeout";
    used_second_backend |= attempt->request->backend != call.attempts.front()->request->backend;
  }
  signals.fallbacks +=
      used_second_backend || (call.claims_success() && call.ended->fallback && !call.has_successful_attempt());
}

/// A write whose caller cannot know, or is wrong about, whether it was applied.
bool is_unresolved(const Intent& intent) {
  const Call& last = *intent.calls.back();
  if (intent.tool->effect == Effect::read || last.claims_success()) return false;
  return !intent.commits().empty() || (last.ended && last.ended->unknown_outcome) ||
         !std::ranges::all_of(last.attempts, &Attempt::answered);
}

}  // namespace

std::vector<PhaseSignals> signals_of(const Index& index) {
  std::vector<PhaseSignals> all;
  std::vector<Duration> latencies;
  for (const Phase& phase : index.phases()) {
    if (phase.intents.empty()) continue;
    if (all.empty() || all.back().phase != phase.started->name) {
      all.push_back({std::string(phase.started->name)});
      latencies.clear();
    }
    PhaseSignals& signals = all.back();
    for (const Intent* intent : phase.intents) {
      if (intent->calls.empty()) continue;
      ++signals.turns;
      signals.loop_terminations += intent->turn && intent->turn->reason == TurnEnd::step_limit;
      signals.unresolved_writes += is_unresolved(*intent);
      for (const Call* call : intent->calls) {
        add_call(signals, *call);
        if (call->ended) latencies.push_back(call->latency());
      }
    }
    if (!latencies.empty()) signals.p95 = Sample(latencies).quantile(0.95);
  }
  return all;
}

std::vector<FailedIntent> failed_intents_of(const Index& index) {
  std::vector<FailedIntent> failed;
  for (const Phase& phase : index.phases()) {
    for (const Intent* intent : phase.intents) {
      if (intent->calls.empty() || intent->calls.back()->claims_success()) continue;
      failed.push_back({std::string(phase.started->name), intent->tool->name, std::string(intent->made->token),
                        !intent->commits().empty(), describe_answer(*intent->calls.back())});
    }
  }
  return failed;
}

std::vector<LoadSlice> load_of(const Index& index) {
  constexpr int kMostSlicesOfPhase = 6;
  std::vector<LoadSlice> slices;
  for (const Phase& phase : index.phases()) {
    const Time start = phase.started->t;
    const Duration length = std::min(phase.end, index.history().last_time() + 1us) - start;
    const Duration width = std::chrono::ceil<std::chrono::seconds>(std::max<Duration>(length / kMostSlicesOfPhase, 1s));
    for (Duration offset{}; offset < length; offset += width) {
      // A sliver at the end joins the slice before it.
      const bool is_last = length - offset < width * 3 / 2;
      slices.push_back({start + offset, is_last ? length - offset : width, std::string(phase.started->name)});
      if (is_last) break;
    }
  }
  const auto count = [&](Time when, size_t LoadSlice::* counter) {
    const auto after = std::ranges::upper_bound(slices, when, {}, &LoadSlice::from);
    if (after != slices.begin()) ++((*std::prev(after)).*counter);
  };
  for (const Call& call : index.calls()) {
    if (call.intent->is_guard()) continue;
    count(call.start(), &LoadSlice::calls);
    if (call.claims_success()) count(call.start(), &LoadSlice::successes);
    for (const Attempt* attempt : call.attempts) count(attempt->start(), &LoadSlice::attempts);
  }
  std::erase_if(slices, [](const LoadSlice& slice) { return slice.calls + slice.attempts == 0; });
  return slices;
}

std::vector<BreakerChange> breaker_changes_of(const Index& index, const ToolInfo& tool) {
  const int closes_after = tool.promises.breaker.value_or(BreakerPromise()).closes_after;

  std::vector<BreakerChange> changes;
  size_t launch = 0;
  int successes = 0;
  Time probes_end{};
  for (const Call& call : index.calls()) {
    // A stack that is still starting turns healthy calls away too.
    if (call.intent->tool != &tool || (call.intent->is_guard() && call.rejected())) continue;
    if (std::exchange(launch, call.intent->launch) != call.intent->launch || changes.empty())
      changes.push_back({call.start(), BreakerState::closed});
    const BreakerState state = changes.back().state;

    if (call.rejected()) {
      if (state != BreakerState::open && call.start() >= probes_end && !is_switched_off(index.history(), call))
        changes.push_back({call.start(), BreakerState::open});
      successes = 0;
    } else if (!call.attempts.empty() && (state == BreakerState::open || state == BreakerState::probing)) {
      if (state == BreakerState::open) changes.push_back({call.start(), BreakerState::probing});
      probes_end = std::max(probes_end, call.end());
      successes = call.worked() ? successes + 1 : 0;
      if (successes >= closes_after) changes.push_back({call.end(), BreakerState::recovered});
    }
  }
  if (std::ranges::count(changes, BreakerState::open, &BreakerChange::state) == 0) changes.clear();
  return changes;
}

}  // namespace faultdrill
