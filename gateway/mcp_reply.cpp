#include "gateway/mcp_reply.hpp"

#include <nlohmann/json.hpp>

#include "common/net/mcp.hpp"
#include "common/net/waiting.hpp"
#include "gateway/mcp_server.hpp"

namespace faultdrill::gateway {

Task<> McpReply::report_progress(Loop& loop, Task<Result>& call) {
  constexpr Duration kBeat = 500ms;
  const Json& token = json_at(message_, "params._meta.progressToken");
  streams_ = token.is_string() || token.is_number_integer();
  if (!streams_) co_return;
  exchange_.write("HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n");
  for (int beats = 0; call.running(); ++beats) {
    send_event(mcp::notification("notifications/progress", {{"progressToken", token}, {"progress", beats}}));
    co_await wait_for(loop, call, loop.now() + kBeat);
  }
}

void McpReply::finish(Json result) {
  const Json response = response_to(message_, std::move(result));
  if (!streams_) return exchange_.respond(json_response(200, dump_json(response)));
  send_event(response);
  exchange_.close();
}

void McpReply::send_event(const Json& message) { exchange_.write("data: " + dump_json(message) + "\n\n"); }

}  // namespace faultdrill::gateway
