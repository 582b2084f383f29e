#include "runner/inspect/rule_bounds.hpp"

namespace faultdrill::inspect {
namespace {

BoundsByMinimum bounds_in(const Opening& opening, const Reading& reading, double window, size_t latest) {
  const bool is_ratio = reading.rule >= Rule::ratio;
  const double doubt = opening.has_unclear_order && reading.rule != Rule::in_window;
  BoundsByMinimum bounds(is_ratio ? kMostRemembered : 1);
  const std::vector<Result>& results = opening.results;
  size_t oldest = 0;
  double failures = 0;
  size_t total = 0;
  for (size_t newest = 0; newest < results.size(); ++newest) {
    const Result& result = results[newest];
    failures += result.failed;
    total += result.is_new;
    const auto is_forgotten = [&] {
      return total > latest || to_seconds(result.at - results[oldest].at) >= window ||
             (reading.rule == Rule::in_a_row && !result.failed);
    };
    for (; oldest <= newest && is_forgotten(); ++oldest) {
      failures -= results[oldest].failed;
      total -= results[oldest].is_new;
    }
    if (failures == 0 || total == 0 || !(result.failed || reading.style.opens_on_success)) continue;
    const double whole = is_ratio ? static_cast<double>(total) : 1;
    Bounds& bound = bounds[std::min(total, bounds.size()) - 1];
    bound.open = std::max(bound.open, (failures + doubt) / whole);
    if (newest < opening.closed_after) bound.closed = std::max(bound.closed, (failures - doubt) / whole);
  }
  for (size_t minimum = bounds.size() - 1; minimum-- > 0;) {
    bounds[minimum] = {std::max(bounds[minimum].closed, bounds[minimum + 1].closed),
                       std::max(bounds[minimum].open, bounds[minimum + 1].open)};
  }
  return bounds;
}

}  // namespace

BoundsByMinimum bounds_in_all(const Reading& reading, const Memory& memory) {
  BoundsByMinimum all;
  for (const Opening& opening : reading.openings) {
    const BoundsByMinimum first = bounds_in(opening, reading, memory.shortest, memory.latest);
    const BoundsByMinimum second = bounds_in(opening, reading, memory.longest, memory.latest);
    all.resize(first.size(), {0, kUnbounded});
    for (size_t minimum = 0; minimum < all.size(); ++minimum) {
      Bounds& bound = all[minimum];
      bound.closed = std::max(bound.closed, std::min(first[minimum].closed, second[minimum].closed));
      if (opening.open_after) bound.open = std::min(bound.open, std::max(first[minimum].open, second[minimum].open));
    }
    if (std::ranges::none_of(all, [](const Bounds& bound) { return bound.closed < bound.open; })) return {};
  }
  return all;
}

}  // namespace faultdrill::inspect
