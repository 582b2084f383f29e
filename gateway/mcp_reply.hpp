#pragma once

#include "common/net/http_server.hpp"
#include "gateway/job.hpp"

namespace faultdrill::gateway {

/// The reply to one `tools/call`: JSON or, for a caller that asks for progress, an event stream.
class McpReply {
 public:
  McpReply(HttpExchange& exchange, const Json& message) : exchange_(exchange), message_(message) {}

  /// If the caller asks, tells it that the call is alive until it ends, so that it need not time out during retries.
  Task<> report_progress(Loop& loop, Task<Result>& call);
  void finish(Json result);

 private:
  void send_event(const Json& message);

  HttpExchange& exchange_;
  const Json& message_;
  bool streams_ = false;
};

}  // namespace faultdrill::gateway
