#pragma once

#include <unordered_map>

#include "common/history/intent_table.hpp"
#include "driver/reply.hpp"

namespace faultdrill {

/// Patterns see this much of a result.
inline constexpr size_t kMostMatched = 64 << 10;

/// What the patterns find in a result.
struct Meaning {
  bool says_failure = false;
  bool do_not_retry = false;
  bool unknown_outcome = false;
  bool fallback = false;
  std::optional<Duration> stated_wait;
};

/// Reads results with the patterns. The digits of tokens and markers are zeros to them, so that a pattern such as `503`
/// cannot match one by chance, and so that results that differ in nothing else are read once.
class Meanings {
 public:
  explicit Meanings(const Patterns& patterns) : patterns_(patterns) {}

  Meaning of(std::string_view result, bool is_flagged_as_success, const Tokens& tokens);

 private:
  [[nodiscard]] Meaning read(std::string_view text, bool is_flagged_as_success) const;

  const Patterns& patterns_;
  /// Of failures, then of successes.
  std::array<std::unordered_map<std::string, Meaning>, 2> known_;
};

}  // namespace faultdrill
