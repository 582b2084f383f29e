#include "driver/mcp_client.hpp"

#include <fmt/format.h>

#include "common/base/on_exit.hpp"
#include "common/net/mcp.hpp"
#include "driver/mcp_headers.hpp"

namespace faultdrill {
namespace {

/// Some servers of the handshake era say nothing to a method that they do not know.
constexpr Duration kProbePatience = 5s;
constexpr int kMostPages = 1000;
constexpr int kMostRounds = 20;

Reply read_tool_result(const Json& result) {
  if (!result.is_object()) return {Outcome::malformed, 0, "the result is not an object: " + dump_json(result)};
  const Json& type = json_at(result, "resultType");
  if (!type.is_null() && type != "complete")
    return {Outcome::malformed, 0, "the result is not complete: " + dump_json(result)};
  std::vector<std::string> texts;
  for (const Json& block : json_at(result, "content")) {
    const Json& text = json_at(block, json_at(block, "type") == "resource" ? "resource.text" : "text");
    if (text.is_string()) texts.push_back(text);
  }
  return {json_at(result, "isError") == true ? Outcome::tool_error : Outcome::success, 0, join(texts, "\n"),
          json_text(json_at(result, "structuredContent"))};
}

Reply read_failure(const McpResponse& response) {
  if (response.message.is_null()) return {response.failure, response.http_status, response.problem};
  const Json& code = json_at(response.message, "error.code");
  return {Outcome::rpc_error, code.is_number_integer() ? code.get<int>() : 0,
          json_text(json_at(response.message, "error.message")), json_text(json_at(response.message, "error.data"))};
}

bool lists_modern_version(const Json& versions) {
  return versions.is_array() && std::count(versions.begin(), versions.end(), Json(mcp::kModernVersion)) > 0;
}

/// Readies `params` for a call's next round, if the result asks for one that needs no model. No user is there either,
/// so a question for one is declined.
bool prepare_next_round(const Json& result, Json& params) {
  if (json_at(result, "resultType") != "input_required") return false;
  params.erase("inputResponses");
  params.erase("requestState");
  for (const auto& [key, request] : json_at(result, "inputRequests").items()) {
    if (json_at(request, "method") != "elicitation/create") return false;
    params["inputResponses"][key] = {{"action", "decline"}};
  }
  if (result.contains("requestState")) params["requestState"] = result["requestState"];
  return params.contains("inputResponses") || params.contains("requestState");
}

}  // namespace

Json answer_to_server(const Json& request) {
  if (request["method"] == "ping") return mcp::result(request["id"], Json::object());
  return mcp::error(request["id"], mcp::kUnknownMethod, "Method not found");
}

McpClient::McpClient(Loop& loop, std::unique_ptr<McpTransport> transport, bool over_http)
    : loop_(loop), transport_(std::move(transport)), over_http_(over_http), notifications_(loop) {}

Pairs McpClient::version_header() const {
  if (version_.empty()) return {};
  return {{"MCP-Protocol-Version", version_}};
}

Task<McpResponse> McpClient::request(std::string method, Json params, Pairs headers) {
  for (Pair& header : version_header()) headers.push_back(std::move(header));
  if (era_ == McpEra::modern) {
    Json& meta = params["_meta"];
    meta[mcp::kVersionKey] = version_;
    meta[mcp::kCapabilitiesKey] = Json::object();
    meta["io.modelcontextprotocol/clientInfo"] = mcp::implementation();
    headers.push_back({"Mcp-Method", method});
  }
  // In the modern era over HTTP, hanging up is the cancellation.
  bool needs_cancelling = method == "tools/call" && !(over_http_ && era_ == McpEra::modern);
  const OnExit cancel([this, &needs_cancelling, id = ++requests_] {
    if (!needs_cancelling) return;
    notifications_.add(
        transport_->notify(mcp::notification("notifications/cancelled", {{"requestId", id}}), version_header()));
  });
  McpResponse response =
      co_await transport_->request(mcp::request(requests_, method, std::move(params)), std::move(headers));
  needs_cancelling = false;
  co_return response;
}

Task<McpResponse> McpClient::discover() {
  era_ = McpEra::modern;
  version_ = mcp::kModernVersion;
  McpResponse response = co_await request("server/discover", Json::object());
  // A server that refuses a version names those to try again with.
  if (lists_modern_version(json_at(response.message, "error.data.supported")))
    response = co_await request("server/discover", Json::object());
  co_return response;
}

Task<std::optional<Reply>> McpClient::connect(McpEra era) {
  if (era != McpEra::handshake) {
    Task<McpResponse> probe = discover();
    const Time give_up = era == McpEra::any && !over_http_ ? loop_.now() + kProbePatience : kForever;
    co_await wait_for(loop_, probe, give_up);
    const McpResponse response = probe.running() ? McpResponse() : probe.result();
    if (lists_modern_version(json_at(response.message, "result.supportedVersions"))) {
      co_await list_tools();
      co_return std::nullopt;
    }
    if (era == McpEra::modern) co_return read_failure(response);
  }
  std::optional<Reply> failure = co_await shake_hands();
  if (!failure) co_await list_tools();
  co_return failure;
}

Task<std::optional<Reply>> McpClient::shake_hands() {
  era_ = McpEra::handshake;
  version_.clear();
  Json params{{"protocolVersion", mcp::kHandshakeVersions.front()},
              {"capabilities", Json::object()},
              {"clientInfo", mcp::implementation()}};
  const McpResponse response = co_await request("initialize", std::move(params));
  if (!response.message.contains("result")) co_return read_failure(response);
  version_ = json_text(json_at(response.message, "result.protocolVersion"));
  if (!mcp::is_handshake_version(version_)) {
    co_return Reply{Outcome::malformed, 0, fmt::format("it offers the unknown revision \"{}\"", version_)};
  }
  co_await transport_->notify(mcp::notification("notifications/initialized", Json::object()), version_header());
  co_return std::nullopt;
}

Task<> McpClient::list_tools() {
  Json params = Json::object();
  for (int page = 0; page < kMostPages; ++page) {
    Task<McpResponse> listing = request("tools/list", params);
    co_await wait_for(loop_, listing, loop_.now() + kProbePatience);
    if (listing.running()) co_return;
    const McpResponse response = listing.result();
    for (const Json& tool : json_at(response.message, "result.tools")) {
      tools_[json_text(json_at(tool, "name"))] = tool;
    }
    params["cursor"] = json_at(response.message, "result.nextCursor");
    if (!params["cursor"].is_string()) co_return;
  }
}

std::string McpClient::why_unusable(const std::string& tool) const {
  const auto listed = tools_.find(tool);
  if (!over_http_ || era_ != McpEra::modern || listed == tools_.end()) return "";
  return flaw_in_header_marks(json_at(listed->second, "inputSchema"));
}

Task<Reply> McpClient::call(std::string tool, Json arguments, std::string traceparent) {
  Pairs headers{{"traceparent", traceparent}};
  if (era_ == McpEra::modern) {
    headers.push_back({"Mcp-Name", mcp::header_value(tool)});
    if (const auto listed = tools_.find(tool); listed != tools_.end())
      mirror_in_headers(json_at(listed->second, "inputSchema"), arguments, headers);
  }
  Json params{{"name", tool}, {"arguments", std::move(arguments)}, {"_meta", {{"traceparent", traceparent}}}};
  for (int round = 1;; ++round) {
    const McpResponse response = co_await request("tools/call", params, headers);
    if (!response.message.contains("result")) co_return read_failure(response);
    const Json& result = response.message["result"];
    if (round == kMostRounds || !prepare_next_round(result, params)) co_return read_tool_result(result);
  }
}

}  // namespace faultdrill
