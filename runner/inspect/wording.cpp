#include "runner/inspect/wording.hpp"

#include <fmt/format.h>

#include "common/base/text.hpp"

namespace faultdrill::inspect {
namespace {

std::string amount(double number, Unit unit) {
  if (unit == Unit::time) return describe(from_seconds(number));
  if (unit == Unit::share) return fmt::format("{:.3g}%", 100 * number);
  return unit == Unit::count ? fmt::format("{:.0f}", number) : fmt::format("{:.3g}", number);
}

}  // namespace

std::string in_words(const Estimate& estimate, Unit unit) {
  if (!estimate.seen) return "not seen within " + amount(estimate.low, unit);
  if (!estimate.is_bounded()) return "at least " + amount(estimate.low, unit);
  const double tolerance = unit == Unit::count ? 0 : 0.05 * estimate.value;
  if (estimate.high - estimate.value <= tolerance && estimate.value - estimate.low <= tolerance)
    return amount(estimate.value, unit);
  const std::string range = fmt::format("{} to {}", amount(estimate.low, unit), amount(estimate.high, unit));
  return unit == Unit::count ? range : fmt::format("{} ({})", amount(estimate.value, unit), range);
}

std::string in_words(const Rate& rate) { return fmt::format("{:g} in {}", rate.count, describe(rate.period)); }

std::string flow_text(const Node& promises) {
  if (promises.is_scalar()) return promises.text;
  std::vector<std::string> items;
  for (const Node& item : promises.items) items.push_back((promises.is_map() ? item.key + ": " : "") + flow_text(item));
  return promises.is_map() ? "{" + join(items, ", ") + "}" : "[" + join(items, ", ") + "]";
}

}  // namespace faultdrill::inspect
