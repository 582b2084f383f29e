#pragma once

#include "gateway/job.hpp"
#include "gateway/stages/backoff.hpp"

namespace faultdrill::gateway {

struct RetryOptions {
  /// `safe`: only under an idempotency key, or when the write cannot have been applied.
  enum class Writes : uint8_t { safe, never, always };

  int attempts = 3;
  std::vector<std::string> on{"408", "429", "500", "502", "503", "504", "reset", "timeout"};
  Backoff backoff;
  std::vector<RetryAfterForm> retry_after{RetryAfterForm::seconds, RetryAfterForm::date, RetryAfterForm::ms};
  /// A stated wait replaces the backoff even when it is shorter.
  bool stated_wait_wins = false;
  Writes writes{};
  /// Methods that are never repeated.
  std::vector<std::string> except_methods;
  /// Repeats a keyed write after a 409, which says that its first attempt is still being applied.
  bool polls_conflict = true;
  /// Takes a connection that is lost after the headers for a reset.
  bool repeats_cut_body = true;
  /// Answers at once if the next wait would pass the deadline.
  bool gives_up_early = true;

  /// Whether any failure of such a request can be repeated.
  [[nodiscard]] bool covers(std::string_view method, Effect effect) const {
    return std::ranges::count(except_methods, method) == 0 && (effect != Effect::write || writes != Writes::never);
  }
};

extern const FieldTable kRetryFields;
RetryOptions read_retry(const Node& node);

Next with_retry(Next next, const Context& context, const RetryOptions& options);

}  // namespace faultdrill::gateway
