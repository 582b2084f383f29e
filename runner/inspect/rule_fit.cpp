#include "runner/inspect/rule_fit.hpp"

#include "runner/inspect/rule_bounds.hpp"

namespace faultdrill::inspect {
namespace {

// With a shorter memory, a rule could explain away any slow run of failures.
constexpr double kShortestWindow = 1.9;

constexpr double kLongestWindow = 3600;
constexpr double kWindowStep = 1.015;
/// A window that is kept in ten buckets forgets up to a tenth of it early.
constexpr double kBucketed = 0.9;

std::vector<Memory> memories_for(Rule rule, double blur, const Estimate& windows) {
  if (rule == Rule::in_a_row) return {Memory()};
  std::vector<Memory> memories;
  if (rule == Rule::ratio_of_latest) {
    for (size_t latest = 1; latest <= kMostRemembered; ++latest) memories.push_back({.latest = latest});
    return memories;
  }
  for (double window = kShortestWindow; window < kLongestWindow; window *= kWindowStep) {
    if (windows.overlaps({0, window * kBucketed, window / kBucketed}))
      memories.push_back({window * blur, window * kWindowStep});
  }
  memories.push_back({.shortest = kLongestWindow});
  return memories;
}

std::vector<Reading> readings_of(const std::vector<SeenCalls>& lives, Rule rule, BreakerCounts known) {
  std::vector<Style> styles{{BreakerCounts::calls}, {BreakerCounts::attempts}};
  if (rule >= Rule::ratio) {
    styles.insert(styles.end(),
                  {{BreakerCounts::calls, true}, {BreakerCounts::attempts, true}, {BreakerCounts::calls, false, true}});
  }
  std::vector<Reading> readings;
  for (const Style& style : styles) {
    if (known != BreakerCounts::either && style.counts != known) continue;
    Reading& reading = readings.emplace_back(Reading{rule, style});
    for (const SeenCalls& life : lives) reading.openings.push_back(read_opening(life, style.counts, style.from_start));
  }
  return readings;
}

/// The narrowest range that holds every setting that fits.
struct Hull {
  double low = kUnbounded;
  double high = 0;

  void add(double from, double to) { *this = {std::min(low, from), std::max(high, to)}; }
};

std::optional<Threshold> fit_rule(const std::vector<Reading>& readings, double blur, const Estimate& windows) {
  const Rule rule = readings.front().rule;
  Hull count;
  Hull ratio;
  Hull window;
  std::optional<BreakerCounts> fitting;
  const std::vector<Memory> memories = memories_for(rule, blur, windows);
  for (const Reading& reading : readings) {
    const BreakerCounts counts = reading.style.counts;
    for (const Memory& memory : memories) {
      const BoundsByMinimum bounds = bounds_in_all(reading, memory);
      for (size_t minimum = 1; minimum <= bounds.size(); ++minimum) {
        const auto [closed, open] = bounds[minimum - 1];
        if (closed >= open) continue;
        fitting = fitting.value_or(counts) == counts ? counts : BreakerCounts::either;
        window.add(memory.shortest / blur, memory.longest);
        if (rule < Rule::ratio) count.add(closed + 1, open);
        if (rule >= Rule::ratio) count.add(static_cast<double>(minimum), static_cast<double>(minimum));
        ratio.add(std::min(1.0, closed), std::min(1.0, open));
      }
    }
  }
  if (!fitting) return std::nullopt;
  Threshold threshold{rule, *fitting, {count.low, count.low, count.high}};
  if (rule >= Rule::ratio) threshold.ratio = {roundest(std::max(0.005, ratio.low), ratio.high), ratio.low, ratio.high};
  if (rule == Rule::in_window || rule == Rule::ratio) {
    threshold.window = std::isfinite(window.high)
                           ? Estimate{roundest(window.low, window.high), window.low, window.high / kBucketed}
                           : not_seen_within(window.low);
  }
  return threshold;
}

}  // namespace

std::optional<Threshold> fit_threshold(const std::vector<SeenCalls>& lives, BreakerCounts known,
                                       const std::optional<Threshold>& earlier) {
  for (const Rule rule : {Rule::in_a_row, Rule::in_window, Rule::ratio, Rule::ratio_of_latest}) {
    if (earlier && rule < earlier->rule) continue;
    const Estimate windows = earlier && rule == earlier->rule && earlier->window ? *earlier->window : at_least(0);
    const std::vector<Reading> readings = readings_of(lives, rule, known);
    for (const double blur : {1.0, kBucketed}) {
      if (std::optional<Threshold> threshold = fit_rule(readings, blur, windows)) return threshold;
    }
  }
  return std::nullopt;
}

}  // namespace faultdrill::inspect
