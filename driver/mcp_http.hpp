#pragma once

#include "common/net/http_client.hpp"
#include "common/net/sse.hpp"
#include "common/net/waiting.hpp"
#include "driver/mcp_transport.hpp"

namespace faultdrill {

/// Streamable HTTP, with JSON or SSE replies, sessions and resumed streams.
class McpHttp final : public McpTransport {
 public:
  McpHttp(Loop& loop, const Url& url, Pairs headers);

  Task<McpResponse> request(Json message, Pairs headers) override;
  Task<> notify(Json message, Pairs headers) override;

 private:
  struct Reading {
    Json id;
    Pairs headers;
    SseReader events;
    Json response;
  };

  [[nodiscard]] HttpMessage http_request(std::string method, const Pairs& headers, std::string body) const;
  /// Whether the response has come.
  bool read_events(Reading& reading, const HttpMessage& response);

  Loop& loop_;
  HttpClient client_;
  std::string target_;
  Pairs headers_;
  TaskGroup side_messages_;
};

}  // namespace faultdrill
