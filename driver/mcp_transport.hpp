#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "common/base/json.hpp"
#include "common/base/url.hpp"
#include "common/history/events.hpp"
#include "common/net/task.hpp"

namespace faultdrill {

struct McpResponse {
  /// The JSON-RPC response, or null if none came.
  Json message;
  int http_status = 0;
  /// If none came: how, and in words.
  Outcome failure = Outcome::broken;
  std::string problem;
};

/// Carries MCP messages over stdio or Streamable HTTP. `headers` are for HTTP alone.
class McpTransport {
 public:
  virtual ~McpTransport() = default;

  /// Cancelling the task forgets the request, and over HTTP hangs up.
  virtual Task<McpResponse> request(Json message, Pairs headers) = 0;
  virtual Task<> notify(Json message, Pairs headers) = 0;
};

/// What this client answers to a server's own request: it offers nothing but `ping`.
Json answer_to_server(const Json& request);

}  // namespace faultdrill
