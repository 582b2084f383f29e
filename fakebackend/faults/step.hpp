#pragma once

#include <optional>

#include "fakebackend/answer.hpp"
#include "fakebackend/faults/delay.hpp"
#include "fakebackend/faults/retry_after.hpp"

namespace faultdrill {

enum class Drop : uint8_t { reset, close, hang, garbage };
constexpr auto names_of(Drop /*tag*/) { return name_list("reset", "close", "hang", "garbage"); }

enum class DropAt : uint8_t { response, headers, body, request };
constexpr auto names_of(DropAt /*tag*/) { return name_list("response", "headers", "body", "request"); }

/// What one attempt meets. The default is a healthy answer.
struct Step {
  Answer answer;
  std::optional<RetryAfter> retry_after;
  Delay delay;
  Duration slow_headers{};
  Duration slow_body{};
  std::optional<Drop> drop;
  DropAt at{};
  /// A silence in the body, before the drop if there is one.
  Duration stall{};
  /// In a stream, how many events come before the stall or the drop.
  std::optional<size_t> after;
  /// How long after its arrival a write commits. Empty if it never does.
  std::optional<Duration> commit_after = 0s;
  uint64_t times = 1;
  double chance = 1;
  /// For people. Empty if the step changes nothing.
  std::string text;

  [[nodiscard]] bool sends_success_status() const;
};

inline constexpr uint64_t kEveryTime = std::numeric_limits<uint32_t>::max() * uint64_t{1000};

extern const FieldTable kStepFields;
Step read_step(const Node& node);

}  // namespace faultdrill
