#include "runner/inspect/outage.hpp"

namespace faultdrill::inspect {
namespace {

/// Shared with calls that outlive the outage.
struct Progress {
  Signal changed;
  int open = 0;
  int failed = 0;
  bool rejected = false;
};

Task<> follow(Task<Driver::Result> call, std::shared_ptr<Progress> progress) {
  ++progress->open;
  const Driver::Result result = co_await call;
  --progress->open;
  progress->failed += result.attempts > 0;
  progress->rejected |= result.attempts == 0;
  progress->changed.notify();
}

// A call follows closely on each that ends, so that it is known just which failure opened the breaker.
Task<> send_failures(Lab& lab, Outage outage) {
  Loop& loop = lab.loop();
  const Duration settling = lab.settling_time();
  const Duration refill = lab.limits().rate ? 2 * lab.limits().rate->interval() : 0s;
  const int width = std::min(outage.width, lab.most_at_once());
  const auto progress = std::make_shared<Progress>(Progress{Signal(loop)});
  while (progress->failed < outage.most) {
    co_await lab.turn();
    lab.background().add(follow(lab.call(), progress));
    const Time next = progress->open < width ? loop.now() + outage.spacing * settling : kForever;
    co_await progress->changed.wait(next);
    co_await sleep_for(loop, settling);
    if (std::exchange(progress->rejected, false)) {
      // A limiter would have room again by now.
      co_await sleep_for(loop, std::min<Duration>(refill, 500ms));
      const bool admitted = co_await lab.admits();
      if (!admitted) co_return;
    }
    if (progress->failed > 0) co_await lab.admits_all(std::exchange(outage.successes, 0));
  }
  // Some breakers count open calls as successes.
  co_await lab.background().drain();
  co_await lab.admits();
}

}  // namespace

Task<SeenCalls> run_outage(Lab& lab, Outage outage) {
  co_await lab.inject(lasting(outage.fault));
  co_return co_await lab.watch(lab.mark_of_start(), send_failures(lab, outage));
}

Task<BreakerCounts> find_what_counts(Lab& lab, std::string fault, int attempts) {
  constexpr int kWideEnough = 32;
  const int failures = 2 * attempts + 4;
  co_await lab.afresh();
  co_await lab.inject(lasting(fault));
  const SeenCalls alone = co_await lab.burst(1);
  const int retries = static_cast<int>(alone.front().attempts.size()) - 1;
  if (retries < 1) co_return BreakerCounts::either;
  co_await lab.afresh();
  co_await lab.inject(fault_step(fault, "times: " + std::to_string(retries)));
  const int width = std::clamp(lab.most_in_a_burst(), 1, failures);
  const auto was_cut = [](const SeenCall& call) {
    return call.answered && (call.rejected() || call.attempts.back().failed);
  };
  for (int sent = 0; sent < failures; sent += width * retries) {
    co_await lab.turn();
    const SeenCalls together = co_await lab.burst(width);
    if (std::ranges::none_of(together, was_cut)) continue;
    const bool admitted = co_await lab.admits();
    if (!admitted) co_return BreakerCounts::attempts;
  }
  // Among too few calls, successes may have broken up every run of failures.
  const bool was_enough = width >= std::min(attempts, kWideEnough);
  co_return was_enough ? BreakerCounts::calls : BreakerCounts::either;
}

const SeenCall* first_rejection(const SeenCalls& life) {
  const SeenCall* first = nullptr;
  for (auto call = life.rbegin(); call != life.rend() && call->attempts.empty(); ++call) {
    if (call->answered) first = &*call;
  }
  return first;
}

}  // namespace faultdrill::inspect
