#pragma once

#include <optional>
#include <string>

#include "common/base/pattern.hpp"
#include "common/config/fields.hpp"
#include "common/history/events.hpp"

namespace faultdrill {

/// How a call ended, whatever the protocol.
struct Reply {
  /// What follows a failure. Only an agent program can take the choice from the agent.
  enum class Then : uint8_t { agent_decides, program_stops, program_starts_over };

  Outcome outcome{};
  int status = 0;
  /// What a model would be shown; or, if there was no result, what went wrong.
  std::string text;
  /// The rest of the result: structured content, or HTTP headers.
  std::string details;
  bool has_retry_after = false;
  Then then{};
};

/// What in a result means what.
struct Patterns {
  Pattern failure;
  Pattern do_not_retry;
  Pattern unknown_outcome;
  Pattern fallback;
  /// Wider than `failure`, for the results of agent programs, which need carry no error flag.
  Pattern failure_in_words;
};

extern const FieldTable kPatternFields;
/// A key that the node lacks keeps its default.
Patterns read_patterns(const Node& node);

/// A wait that the text asks for, as in "retry after 2 seconds" or `"retry_after_ms": 500`.
std::optional<Duration> stated_wait(std::string_view text);

}  // namespace faultdrill
