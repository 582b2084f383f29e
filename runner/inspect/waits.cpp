#include "runner/inspect/waits.hpp"

#include "assertions/sample.hpp"

namespace faultdrill::inspect {
namespace {

/// The chance that the end of a jitter's span lies beyond the range that is given for it.
constexpr double kRisk = 2e-5;
constexpr Duration kUsualNoise = 20ms;
/// Assumed where only one wait was seen.
constexpr double kSteepestGrowth = 4;

/// The waits before one retry, over many calls.
struct Position {
  Sample waits;
  Duration noise;
  /// Some calls gave up here, so the longer waits may be missing.
  bool is_censored;

  [[nodiscard]] bool is_immediate() const { return waits.quantile(0.5) < std::min<Duration>(noise, 10ms) + 3ms; }
  [[nodiscard]] bool varies() const { return waits.spread() > noise + waits.quantile(0.5) / 200; }
  [[nodiscard]] bool is_steady() const { return waits.spread() < 3ms + waits.quantile(0.5) / 100; }
  [[nodiscard]] Duration span() const { return waits.quantile(1) - waits.quantile(0); }
  /// How far the ends of the jitter may lie, and are likely to lie, beyond the waits that were seen.
  [[nodiscard]] Duration margin() const { return scaled(span(), std::pow(kRisk, -1 / gaps()) - 1); }
  [[nodiscard]] Duration likely_margin() const { return scaled(span(), 1 / gaps()); }
  [[nodiscard]] double gaps() const { return std::max(1.0, static_cast<double>(waits.size()) - 1); }

  [[nodiscard]] Estimate floor(Jitter jitter) const {
    const Duration least = waits.quantile(0);
    // Waits that are all alike have met no stall.
    if (jitter == Jitter::none)
      return between(least - std::min(noise, kUsualNoise), waits.quantile(0.5) + 2ms, waits.quantile(0.3));
    return between(least - margin() - noise, least + noise, least - likely_margin());
  }
  [[nodiscard]] Estimate ceiling(Jitter jitter) const {
    if (jitter == Jitter::none) return floor(jitter);
    // A stall may have stretched the longest few.
    const Duration high_wait = waits.quantile(jitter == Jitter::unclear ? 0 : 1 - std::min(1.0, 2.5 / gaps()));
    if (is_censored || waits.size() < 2) return at_least(std::max(0.0, to_seconds(high_wait - noise)));
    return between(high_wait - noise, waits.quantile(1) + margin() + 2ms, high_wait + 3 * likely_margin());
  }
  [[nodiscard]] Estimate before_jitter(Jitter jitter) const {
    return jitter == Jitter::added ? floor(jitter) : ceiling(jitter);
  }
};

std::vector<Position> positions_in(const SeenCalls& calls) {
  std::vector<Position> positions;
  for (size_t retry = 0;; ++retry) {
    std::vector<Duration> waits;
    std::vector<Duration> stalled;
    Duration noise{};
    bool is_censored = !positions.empty() && positions.back().waits.size() < kFewestToJudgeJitter;
    for (const SeenCall& call : calls) {
      is_censored |= call.waits.size() == retry && !call.masked;
      if (call.waits.size() <= retry) continue;
      (call.stalled[retry] ? stalled : waits).push_back(call.waits[retry]);
      noise = std::max(noise, call.usual_noise);
    }
    if (waits.size() < kFewestToJudgeJitter) waits.insert(waits.end(), stalled.begin(), stalled.end());
    if (waits.empty()) return positions;

    const Sample sample(std::move(waits));
    const Duration most_noise = std::max(kUsualNoise, sample.quantile(0.5) / 4);
    positions.push_back({sample, std::min(most_noise, noise), is_censored});
  }
}

Jitter jitter_of(const std::vector<Position>& positions) {
  const Position& first = positions.front();
  if (first.waits.size() < kFewestToJudgeJitter) return Jitter::unclear;
  if (std::ranges::all_of(positions, &Position::is_steady)) return Jitter::none;
  if (std::ranges::none_of(positions, &Position::varies)) return Jitter::unclear;
  if (first.waits.quantile(0) - 5ms < std::min(first.margin(), first.span() / 2)) return Jitter::full;
  if (positions.size() < 2 || positions[1].is_censored) return Jitter::scaled;
  const Position& second = positions[1];
  const double growth = second.waits.mean() / first.waits.mean();
  const bool span_keeps_up = second.span() + second.margin() >= scaled(first.waits.spread(), growth / 0.7);
  return growth > 1.3 && !span_keeps_up ? Jitter::added : Jitter::scaled;
}

Estimate ratio_of(const Estimate& later, const Estimate& earlier) {
  const double low = later.low / earlier.high;
  if (!later.is_bounded() || earlier.low <= 0) return at_least(low);
  return between(low, later.high / earlier.low, later.value / earlier.value);
}

/// Waits grow by one factor until they meet the cap. Steps of any other shape give a range that holds them all.
void read_growth(const std::vector<Estimate>& steps, Backoff& backoff) {
  backoff.cap = not_seen_within(std::ranges::max(steps, {}, &Estimate::low).low);
  if (steps.size() < 2) return;
  Estimate growth = ratio_of(steps[1], steps[0]);
  size_t first_off = 2;
  while (first_off < steps.size() && growth.overlaps(ratio_of(steps[first_off], steps[first_off - 1]))) ++first_off;
  const auto is_level_from = [&](size_t first) {
    return std::ranges::all_of(steps.begin() + static_cast<ptrdiff_t>(first), steps.end(),
                               [&](const Estimate& step) { return step.overlaps(steps[first]); });
  };
  if (first_off < steps.size() && is_level_from(first_off) &&
      ratio_of(steps[first_off], steps[first_off - 1]).high < growth.low) {
    backoff.cap = steps[first_off];
    // The second wait has met the cap already.
    if (is_level_from(1)) growth.high = kUnbounded;
  } else {
    for (size_t step = first_off; step < steps.size(); ++step) {
      const Estimate ratio = ratio_of(steps[step], steps[step - 1]);
      growth = {growth.value, std::min(growth.low, ratio.low), std::max(growth.high, ratio.high)};
    }
  }
  if (growth.is_bounded() || growth.low > 1) backoff.growth = growth;
}

}  // namespace

std::optional<Backoff> read_backoff(const SeenCalls& calls) {
  std::vector<Position> positions = positions_in(calls);
  if (positions.empty()) return std::nullopt;
  Backoff backoff{.calls = positions.front().waits.size()};
  for (const Position& each : positions) backoff.waits.emplace_back(each.waits.quantile(0), each.waits.quantile(1));
  if (std::ranges::all_of(positions, &Position::is_immediate)) {
    backoff.base = backoff.shortest = backoff.longest = {0, 0, to_seconds(positions.back().waits.quantile(1))};
    backoff.cap = not_seen_within(0);
    return backoff;
  }
  backoff.first_is_immediate = positions.front().is_immediate();
  if (backoff.first_is_immediate) positions.erase(positions.begin());

  backoff.jitter = jitter_of(positions);
  std::vector<Estimate> steps;
  backoff.shortest = positions.front().floor(backoff.jitter);
  for (const Position& each : positions) {
    steps.push_back(each.before_jitter(backoff.jitter));
    const Estimate ceiling = each.ceiling(backoff.jitter);
    if (ceiling.high > backoff.longest.high) backoff.longest = ceiling;
  }
  backoff.base = steps.front();
  read_growth(steps, backoff);
  return backoff;
}

double longest_wait_before(const Backoff& backoff, size_t retry) {
  if (backoff.cap.seen || backoff.base.value == 0) return backoff.longest.high;
  const double growth = backoff.growth ? std::clamp(backoff.growth->high, 1.0, kSteepestGrowth) : kSteepestGrowth;
  const double first = std::max(backoff.base.high, to_seconds(backoff.waits[backoff.first_is_immediate].second));
  return first * std::pow(growth, static_cast<double>(retry) - backoff.first_is_immediate);
}

}  // namespace faultdrill::inspect
