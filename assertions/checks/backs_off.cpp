#include <cmath>
#include <map>
#include <utility>

#include "assertions/checks.hpp"
#include "assertions/retries.hpp"
#include "assertions/sample.hpp"
#include "assertions/tally.hpp"

namespace faultdrill {
namespace {

constexpr Duration kFast = 50ms;
constexpr size_t kFewestToCompare = 3;

/// The waits of one phase. Jitter makes any one wait short by chance, so each position is judged over many calls.
struct Waits {
  std::vector<std::vector<Duration>> by_position;
  /// The call with the most retries.
  const Call* example = nullptr;

  [[nodiscard]] std::vector<Sample> samples(size_t fewest) const {
    std::vector<Sample> result;
    for (size_t position = 0; position < by_position.size() && by_position[position].size() >= fewest; ++position) {
      result.emplace_back(by_position[position]);
    }
    return result;
  }
};

/// Nothing is gained by waiting before one repeat with renewed credentials.
std::vector<Retry> retries_that_must_wait(const Trial& trial, const Call& call) {
  std::vector<Retry> retries = retries_of(trial, call);
  const auto renewal = std::ranges::find(retries, 401, [](const Retry& retry) { return retry.before->status(); });
  if (renewal != retries.end()) retries.erase(renewal);
  return retries;
}

bool is_fast(const Sample& waits) {
  // The second way lets a busy machine stretch most of what is plainly no wait at all.
  return waits.quantile(0.9) < kFast || waits.quantile(0.3) < kFast / 10;
}

void judge_fast_loop(Tally& tally, const Waits& waits) {
  std::vector<std::string> fast;
  const size_t calls = std::ranges::max(waits.by_position, {}, &std::vector<Duration>::size).size();
  for (const std::vector<Duration>& gaps : waits.by_position) {
    if (3 * gaps.size() < calls) continue;
    if (const Sample position(gaps); is_fast(position)) fast.push_back(describe(position.quantile(0.5)));
  }
  if (fast.size() < 2) return;
  tally.fail(*waits.example, "at most one wait under 50 ms between retries",
             "a fast loop: waits of " + shortened(join(fast, ", "), 60));
}

void judge_growth(Tally& tally, const BackoffPromise& promise, double growth, const Waits& waits) {
  std::vector<Sample> positions = waits.samples(kFewestToCompare);
  // With no max promised, any later wait may have met a cap.
  if (!promise.max && positions.size() > 2) positions.erase(positions.begin() + 2, positions.end());
  const double cap = promise.max ? to_seconds(*promise.max) * (promise.jitter ? 0.45 : 0.9) : to_seconds(kForever);
  for (size_t position = 1; position < positions.size(); ++position) {
    const Sample& first = positions.front();
    const Sample& later = positions[position];
    // Part of the growth is enough, since many formulas add a constant.
    const double factor = 1 + 0.6 * (std::pow(growth, position) - 1);
    const double wanted = std::min(cap, factor * first.mean());
    const double error = std::hypot(factor * first.standard_error(), later.standard_error(), 0.01 * wanted + 0.001);
    if (wanted - later.mean() > (3.5 + 20 / static_cast<double>(later.size())) * error) {
      return tally.fail(*waits.example, fmt::format("waits that grow by {}", growth),
                        fmt::format("wait 1 averages {} and wait {} {}, over {}", describe(from_seconds(first.mean())),
                                    position + 1, describe(from_seconds(later.mean())), counted(later.size(), "call")));
    }
  }
}

void judge_jitter(Tally& tally, const Trial& trial, const Waits& waits) {
  const std::vector<Sample> positions = waits.samples(kFewestToCompare);
  if (positions.empty()) return;
  Duration widest{};
  for (const Sample& position : positions) widest = std::max(widest, position.spread() - position.quantile(0.5) / 500);
  // Jitter grows with the wait, and a busy machine's delays do not.
  const Duration beyond_doubt = std::max<Duration>(20ms, positions.back().quantile(0.5) / 4);
  if (widest < 3ms) {
    tally.fail(*waits.example, "waits that vary from call to call",
               fmt::format("no jitter: the first wait was about {} in each of {}", describe(positions[0].quantile(0.5)),
                           counted(positions[0].size(), "call")));
  } else if (!trial.healthy_durations().empty() &&
             widest < std::min(beyond_doubt, 2 * Sample(trial.healthy_durations()).spread())) {
    tally.doubt_for_noise("the waits vary by " + describe(widest));
  }
}

void judge_limits(Tally& tally, const Trial& trial, const Call& call, const std::vector<Retry>& retries) {
  const BackoffPromise& promise = trial.promises().backoff;
  bool may_be_immediate = true;
  for (const Retry& retry : retries) {
    if (retry.was_told_to_wait() || (retry.gap() < kFast && std::exchange(may_be_immediate, false))) continue;
    const Time from = retry.before->end();
    const Time to = retry.attempt->start();
    if (promise.min &&
        retry.gap() < scaled(*promise.min, 0.95) - 5ms - (retry.before->answered() ? 0s : trial.lag(from, to))) {
      tally.fail(call, "waits of at least " + describe(*promise.min), "a wait of " + describe(retry.gap()));
    } else if (promise.max && retry.gap() > scaled(*promise.max, 1.05) + kFast + trial.noise(from, to)) {
      tally.fail(call, "waits of at most " + describe(*promise.max), "a wait of " + describe(retry.gap()));
    }
  }
}

CheckResult judge_backs_off(const Trial& trial) {
  Tally tally;
  std::map<std::string_view, Waits> by_phase;
  std::vector<Duration> all;
  for (const Call* call : trial.calls()) {
    if (!call->faulted() || !call->intent->phase) continue;
    tally.pass();
    const std::vector<Retry> retries = retries_that_must_wait(trial, *call);
    judge_limits(tally, trial, *call, retries);
    for (const Retry& retry : retries) {
      if (retry.was_told_to_wait() && retry.gap() >= kFast) continue;
      Waits& waits = by_phase[call->intent->phase->started->name];
      waits.by_position.resize(std::max(waits.by_position.size(), retry.position + 1));
      waits.by_position[retry.position].push_back(all.emplace_back(retry.gap()));
      if (!waits.example || waits.example->attempts.size() < call->attempts.size()) waits.example = call;
    }
  }
  const BackoffPromise& promise = trial.promises().backoff;
  for (const auto& [phase, waits] : by_phase) {
    judge_fast_loop(tally, waits);
    if (promise.growth) judge_growth(tally, promise, *promise.growth, waits);
    if (promise.jitter) judge_jitter(tally, trial, waits);
  }
  return tally.conclude(all.empty() ? fmt::format("no retry in {}", counted(tally.passes(), "faulted call"))
                                    : fmt::format("{} from {} to {}", counted(all.size(), "wait"),
                                                  describe(std::ranges::min(all)), describe(std::ranges::max(all))),
                        "no call met a fault");
}

}  // namespace

const Check kBacksOff{"backs-off",
                      "Retries to one backend come in a fast loop (two or more waits under 50 ms), or break the "
                      "promised backoff or jitter.",
                      "Wait before each retry, with exponential backoff and jitter.", judge_backs_off};

}  // namespace faultdrill
