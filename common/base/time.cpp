#include "common/base/time.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "common/base/text.hpp"

namespace faultdrill {
namespace {

struct Unit {
  std::string_view name;
  double seconds;
};

// Where one name begins another, the longer comes first.
constexpr std::array<Unit, 8> kUnits{
    {{"us", 1e-6}, {"ms", 1e-3}, {"min", 60}, {"sec", 1}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}}};

}  // namespace

Duration from_seconds(double seconds) { return Duration(std::llround(std::min(seconds, to_seconds(kForever)) * 1e6)); }

std::optional<Duration> parse_duration(std::string_view text) {
  std::string plain = lower(trim(text));
  if (plain.starts_with('p')) {
    const size_t time_part = plain.find('t');
    if (plain.find('m') < time_part) return std::nullopt;  // Months have no fixed length.
    if (time_part != std::string::npos) plain.erase(time_part, 1);
    plain.erase(0, 1);
  }
  if (plain == "0") return Duration::zero();
  if (plain.empty()) return std::nullopt;

  double total = 0;
  for (std::string_view rest = plain; !rest.empty();) {
    double amount = 0;
    const auto [end, error] = std::from_chars(rest.begin(), rest.end(), amount, std::chars_format::fixed);
    if (error != std::errc() || !std::isfinite(amount) || amount < 0) return std::nullopt;
    rest = trim({end, rest.end()});
    const auto* unit = std::ranges::find_if(kUnits, [&](const Unit& each) { return rest.starts_with(each.name); });
    if (unit == kUnits.end()) return std::nullopt;
    rest = trim(rest.substr(unit->name.size()));
    total += amount * unit->seconds;
  }
  return from_seconds(total);
}

std::string describe(Duration duration) {
  const double seconds = to_seconds(duration);
  if (seconds < 0.9995) return fmt::format("{:.0f} ms", seconds * 1e3);
  if (seconds < 600) return fmt::format("{:.3g} s", seconds);
  if (seconds < 3 * 3600) return fmt::format("{:.3g} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

std::string to_literal(Duration duration) { return fmt::format("{}us", duration.count()); }

std::string format_iso_time(WallTime time) {
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::chrono::system_clock::to_time_t(time)));
}

}  // namespace faultdrill
