#include "runner/inspect/recovery.hpp"

#include <fmt/format.h>

#include "runner/inspect/opening.hpp"

namespace faultdrill::inspect {
namespace {

constexpr double kCoarse = 1.5;
constexpr double kFine = 1.015;
constexpr Duration kShortestPoll = 10ms;
constexpr int kProbeBurst = 16;
constexpr int kMostSuccesses = 12;

/// The span in which the breaker opened.
struct Opened {
  Time from{};
  Time to{};
};

Task<std::optional<Opened>> open_afresh(Lab& lab, Outage outage, const Breaker& breaker) {
  co_await lab.afresh();
  const SeenCalls life = co_await run_outage(lab, outage);
  const SeenCall* rejected = first_rejection(life);
  if (!rejected) co_return std::nullopt;
  // Calls that are still open must not open it again.
  co_await lab.inject("");
  const bool counts_calls = breaker.threshold && breaker.threshold->counts != BreakerCounts::attempts;
  const Opening opening = read_opening(life, counts_calls ? BreakerCounts::calls : BreakerCounts::attempts);
  if (opening.results.empty()) co_return std::nullopt;
  const Time from = opening.results[std::min(opening.closed_after, opening.results.size() - 1)].from;
  co_return Opened{from, breaker.threshold ? std::min(rejected->end, opening.results.back().to) : rejected->end};
}

Task<> measure_scope(Lab& lab, Breaker& breaker) {
  const std::vector<const ToolOptions*> others = lab.others();
  if (others.empty()) co_return;
  for (const ToolOptions* other : others) {
    const bool admitted = co_await lab.admits(*other);
    if (!admitted) breaker.shared_with.push_back(other->info.name);
  }
  const bool has_closed = co_await lab.admits();
  if (!breaker.shared_with.empty()) breaker.scope = BreakerScope::backend;
  if (breaker.shared_with.empty() && !has_closed) breaker.scope = BreakerScope::tool;
}

/// Makes healthy calls, at ages of the opening that grow by `step`, until one is let through.
Task<> time_opening(Lab& lab, Opened opened, Duration first_age, double step, std::optional<Estimate>& open_for) {
  Loop& loop = lab.loop();
  Duration shut_for{};
  for (Duration age = first_age; shut_for < kHorizon;
       age = std::max(scaled(shut_for, step), shut_for + kShortestPoll)) {
    co_await lab.rest_until(opened.to + age, kStudyBudget);
    co_await lab.turn();
    const Time sent = loop.now();
    const bool admitted = co_await lab.admits();
    if (admitted) {
      const Duration by = loop.now() - opened.from;
      open_for = between(shut_for - 2ms, by + 2ms, (shut_for + by) / 2);
      co_return;
    }
    shut_for = sent - opened.to;
    if (!open_for || !open_for->is_bounded()) open_for = at_least(to_seconds(shut_for));
  }
}

/// Once it is open, waits for it, lets that many calls succeed, and counts how many of a burst get through. They are
/// slow and fail, so that all are there at once and it opens again. 0 if it stayed shut.
Task<int> admitted_after(Lab& lab, std::string fault, Duration open_for, int successes, int burst) {
  constexpr int kMostWaits = 4;
  co_await lab.inject(fault_step(fault, "delay: 400ms") + ", " + lasting(fault));
  // Some stay open for longer after each failed probe.
  for (int waits = 0; waits < kMostWaits; ++waits) {
    co_await lab.rest_until(lab.loop().now() + open_for * (1 << waits), kStudyBudget);
    const bool admitted = co_await lab.admits_all(successes);
    if (!admitted) continue;
    const SeenCalls calls = co_await lab.burst(burst);
    const auto reached = std::ranges::count_if(calls, [](const SeenCall& call) { return !call.attempts.empty(); });
    if (reached > 0) co_return static_cast<int>(reached);
  }
  co_return 0;
}

Task<> measure_probes(Lab& lab, Outage outage, Breaker& breaker) {
  const int burst = std::min(kProbeBurst, lab.most_in_a_burst());
  if (burst < 2) co_return;
  const std::optional<Opened> opened = co_await open_afresh(lab, outage, breaker);
  if (!opened) co_return;
  const Duration open_for = scaled(from_seconds(breaker.open_for->high), 1.02) + 100ms;
  const int probes = co_await admitted_after(lab, outage.fault, open_for, 0, burst);
  if (probes == 0) co_return;
  breaker.probes = probes < burst ? exactly(probes) : not_seen_within(burst);
  for (int successes = 1; probes < burst && successes <= kMostSuccesses; ++successes) {
    const int admitted = co_await admitted_after(lab, outage.fault, open_for, successes, burst);
    if (admitted == 0) break;
    breaker.closes_after = admitted > probes ? exactly(successes) : at_least(successes + 1);
    if (admitted > probes) break;
  }
}

}  // namespace

Task<> study_recovery(Lab& lab, Outage outage, Breaker& breaker) {
  std::optional<Opened> opened = co_await open_afresh(lab, outage, breaker);
  if (!opened) co_return;
  co_await measure_scope(lab, breaker);
  // Skipped time is cheap and calls are not, so a rough pass goes first. In real time it is the other way round.
  const double step = lab.skips_time() ? kCoarse : kFine;
  co_await time_opening(lab, *opened, 0s, step, breaker.open_for);
  if (!breaker.open_for->is_bounded()) co_return;
  if (lab.skips_time()) {
    opened = co_await open_afresh(lab, outage, breaker);
    const Duration surely_shut = from_seconds(0.97 * breaker.open_for->low);
    if (opened) co_await time_opening(lab, *opened, surely_shut, kFine, breaker.open_for);
  }
  co_await measure_probes(lab, outage, breaker);
}

}  // namespace faultdrill::inspect
