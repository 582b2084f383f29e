#pragma once

#include <optional>

#include "common/config/values.hpp"
#include "common/net/http.hpp"

namespace faultdrill {

struct RetryAfter {
  Duration wait{};
  RetryAfterForm form{};
  /// Sent as it is, in place of the wait.
  std::optional<std::string> raw;

  /// Adds the header, and returns the wait that it states. Seconds and dates round up; raw text states none.
  Duration add_to(HttpMessage& response, WallTime now) const;
  [[nodiscard]] std::string text() const;
};

extern const FieldTable kRetryAfterFields;
RetryAfter read_retry_after(const Node& node);

}  // namespace faultdrill
