#pragma once

#include <map>
#include <memory>

#include "common/net/waiting.hpp"
#include "driver/mcp_transport.hpp"
#include "driver/reply.hpp"
#include "driver/stack_options.hpp"

namespace faultdrill {

/// An MCP client for both eras: 2026-07-28, and the revisions that begin with a handshake.
class McpClient {
 public:
  McpClient(Loop& loop, std::unique_ptr<McpTransport> transport, bool over_http);

  /// Settles the era and lists the tools. Gives what went wrong, or nothing.
  Task<std::optional<Reply>> connect(McpEra era);
  [[nodiscard]] McpEra era() const { return era_; }
  /// The entries of `tools/list`, by name. Empty if the server would not list them.
  [[nodiscard]] const std::map<std::string, Json>& tools() const { return tools_; }
  /// Why the protocol forbids calling the tool, or nothing.
  [[nodiscard]] std::string why_unusable(const std::string& tool) const;

  /// Cancelling the task cancels the call, in the way of the era and the transport.
  Task<Reply> call(std::string tool, Json arguments, std::string traceparent);

 private:
  Task<McpResponse> discover();
  Task<std::optional<Reply>> shake_hands();
  Task<> list_tools();
  Task<McpResponse> request(std::string method, Json params, Pairs headers);
  Task<McpResponse> request(std::string method, Json params) {
    return request(std::move(method), std::move(params), {});
  }
  [[nodiscard]] Pairs version_header() const;

  Loop& loop_;
  std::unique_ptr<McpTransport> transport_;
  bool over_http_;
  McpEra era_{};
  std::string version_;
  int64_t requests_ = 0;
  std::map<std::string, Json> tools_;
  TaskGroup notifications_;
};

}  // namespace faultdrill
