#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace faultdrill {

using namespace std::chrono_literals;

using Duration = std::chrono::microseconds;
/// A moment on a loop's clock: the time since that loop was made.
using Time = Duration;
using WallTime = std::chrono::time_point<std::chrono::system_clock, Duration>;

/// Far enough to mean "never", and near enough that sums of it do not overflow.
inline constexpr Duration kForever = std::chrono::hours(24 * 365 * 100);
inline constexpr Duration kLongestDuration = std::chrono::hours(24 * 365);

inline double to_seconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }
/// Saturates at kForever.
Duration from_seconds(double seconds);
inline Duration scaled(Duration duration, double factor) { return from_seconds(to_seconds(duration) * factor); }

/// Reads `250ms`, `1.5s`, `1m30s` or ISO 8601 such as `PT15M`, in any letter case.
std::optional<Duration> parse_duration(std::string_view text);
/// Rounded, for people: `1.25 s`.
std::string describe(Duration duration);
/// Exact, in a form that parse_duration reads.
std::string to_literal(Duration duration);
/// ISO 8601 in UTC, to the second.
std::string format_iso_time(WallTime time);

}  // namespace faultdrill
