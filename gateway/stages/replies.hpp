#pragma once

#include "gateway/job.hpp"

namespace faultdrill::gateway {

/// How a layer that stands for a separate service words its own failures, which are then responses like any other to
/// the layers further out.
struct ReplyOptions {
  int timeout_status = 504;
  int connection_status = 502;
  /// The header in which a throttled call is told how long to wait, or empty.
  std::string wait_header = "Retry-After";
  /// The answer while a circuit is open.
  int open_status = 503;
  std::string open_body = R"({"statusCode":503,"message":"Circuit breaker open"})";
};

HttpMessage as_response(Result result, const ReplyOptions& options);
Next with_replies(Next next, const ReplyOptions& options);

}  // namespace faultdrill::gateway
