#pragma once

#include <memory>

#include "common/net/http_client.hpp"
#include "driver/launch.hpp"
#include "driver/model/agent_program.hpp"
#include "driver/reply.hpp"
#include "driver/tool_options.hpp"

namespace faultdrill {

class McpClient;

/// The driver's way into one launch of the stack, over MCP, plain HTTP or the scripted model.
class Connection {
 public:
  Connection(Loop& loop, Launch& launch, const StackOptions& options, const Secrets& secrets);
  ~Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  /// For an agent program, before open().
  void use_model(model::Endpoint& endpoint, StartQueue& starts) {
    agent_.emplace(loop_, launch_, options_, endpoint, starts);
  }
  /// Waits until the stack is ready, and gives the era that it speaks. Throws StackDown.
  Task<McpEra> open(McpEra era);
  /// Throws Error if the server lists its tools and this is not among them, or may not be called.
  void require_tool(const std::string& name) const;
  /// Null over plain HTTP.
  [[nodiscard]] const McpClient* mcp() const { return mcp_.get(); }

  /// Before an intent's first call. Null unless the stack is an agent program, whose calls are made while it lives.
  Task<std::unique_ptr<model::Turn>> begin_turn(const ToolOptions& tool, const Tokens& tokens);
  /// Cancelling the task cancels the call.
  Task<Reply> call(const ToolOptions& tool, const Tokens& tokens);

 private:
  Task<> open_mcp(McpEra era);
  Task<Reply> call_over_http(HttpMessage request);

  Loop& loop_;
  Launch& launch_;
  const StackOptions& options_;
  const Secrets& secrets_;
  std::unique_ptr<McpClient> mcp_;
  std::optional<HttpClient> http_;
  std::optional<model::AgentProgram> agent_;
  std::string base_path_;
  Pairs headers_;
};

}  // namespace faultdrill
