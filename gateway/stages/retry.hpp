#pragma once

#include "gateway/job.hpp"

namespace faultdrill::gateway {

struct RetryOptions {
  /// `safe`: only under an idempotency key, or when the write cannot have been applied.
  enum class Writes : uint8_t { safe, never, always };
  enum class Jitter : uint8_t { full, equal, none };

  int attempts = 3;
  std::vector<std::string> on{"408", "429", "500", "502", "503", "504", "reset", "timeout"};
  Duration backoff = 500ms;
  double growth = 2;
  Duration max_backoff = 30s;
  Jitter jitter{};
  std::vector<RetryAfterForm> retry_after{RetryAfterForm::seconds, RetryAfterForm::date, RetryAfterForm::ms};
  Writes writes{};
};

extern const FieldTable kRetryFields;
RetryOptions read_retry(const Node& node);

/// Gives up early when the next wait would pass the deadline.
Next with_retry(Next next, const Context& context, const RetryOptions& options);

}  // namespace faultdrill::gateway
