#pragma once

#include <map>

#include "common/history/history.hpp"
#include "driver/reply.hpp"

namespace faultdrill::model {

/// Decides what a tool result with no error flag means. docs/agents.md gives the rules.
class ResultReader {
 public:
  ResultReader(const History& history, const Patterns& patterns) : history_(history), patterns_(patterns) {}

  /// `success`, `worded_failure` or `unclear`, for a call that has just ended. The text is without the intent's token.
  Outcome read(Id call, const std::string& text);

 private:
  [[nodiscard]] bool last_attempt_succeeded(const CallSent& call) const;
  [[nodiscard]] Outcome read_after_success(std::string_view text) const;
  [[nodiscard]] Outcome read_after_failure(std::string_view text) const;

  const History& history_;
  const Patterns& patterns_;
  /// Each tool's first result that was a success.
  std::map<std::string_view, std::string> healthy_;
};

}  // namespace faultdrill::model
