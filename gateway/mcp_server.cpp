#include "gateway/mcp_server.hpp"

#include <nlohmann/json.hpp>

#include "common/net/mcp.hpp"

namespace faultdrill::gateway {
namespace {

HttpMessage mcp_error(const Json& message, int status, int code, std::string_view text, const Json& data = nullptr) {
  Json error = mcp::error(json_at(message, "id"), code, text);
  if (!data.is_null()) error["error"]["data"] = data;
  return json_response(status, dump_json(error));
}

/// A web page must not reach the gateway through the user's browser.
bool has_foreign_origin(const HttpMessage& request) {
  const std::string* origin = find_value(request.headers, "Origin");
  if (!origin) return false;
  const std::string host = parse_url(*origin).value_or(Url{{""}}).address.host;
  return host != "localhost" && host != "127.0.0.1" && host != "::1";
}

Json cacheable(Json result) {
  result["ttlMs"] = 0;
  result["cacheScope"] = "private";
  return result;
}

Json describe_tools(const std::vector<Tool>& tools) {
  Json list = Json::array();
  for (const Tool& tool : tools) {
    list.push_back(
        {{"name", tool.name},
         {"description", tool.route.text()},
         {"inputSchema", {{"type", "object"}, {"required", tool.route.parameters()}}},
         {"annotations",
          {{"readOnlyHint", tool.effect == Effect::read}, {"idempotentHint", tool.effect != Effect::write}}}});
  }
  return {{"tools", std::move(list)}};
}

Json initialized(const Json& message, const Json& capabilities) {
  const std::string asked = json_text(json_at(message, "params.protocolVersion"));
  return {{"protocolVersion", mcp::is_handshake_version(asked) ? asked : mcp::kHandshakeVersions.front()},
          {"capabilities", capabilities},
          {"serverInfo", mcp::implementation()}};
}

}  // namespace

HttpMessage mcp_result(const Json& message, Json result) {
  if (json_at(message, "params._meta").contains(mcp::kVersionKey)) result["resultType"] = "complete";
  return json_response(200, dump_json(mcp::result(message["id"], std::move(result))));
}

std::variant<HttpMessage, const Tool*> route_mcp(const HttpMessage& request, const Json& message,
                                                 const std::vector<Tool>& tools) {
  if (has_foreign_origin(request)) return HttpMessage{.status = 403};
  if (request.method != "POST") return HttpMessage{.status = 405, .headers = {{"Allow", "POST"}}};
  if (message.is_discarded()) return mcp_error(nullptr, 400, mcp::kParseError, "Parse error");
  if (!message.is_object()) return mcp_error(nullptr, 400, mcp::kInvalidRequest, "Invalid request");
  if (!message.contains("id") || !message.contains("method")) return HttpMessage{.status = 202};

  const Json& meta = json_at(message, "params._meta");
  const bool is_modern = meta.contains(mcp::kVersionKey);
  const Json versions = Json::array({mcp::kModernVersion});
  if (is_modern && meta[mcp::kVersionKey] != versions[0]) {
    return mcp_error(message, 400, mcp::kUnsupportedVersion, "Unsupported version",
                     {{"supported", versions}, {"requested", meta[mcp::kVersionKey]}});
  }
  const Json capabilities{{"tools", Json::object()}};
  const std::string method = json_text(message["method"]);
  if (method == "server/discover")
    return mcp_result(message, cacheable({{"supportedVersions", versions}, {"capabilities", capabilities}}));
  if (method == "initialize") return mcp_result(message, initialized(message, capabilities));
  if (method == "ping" && !is_modern) return mcp_result(message, Json::object());
  if (method == "tools/list") return mcp_result(message, cacheable(describe_tools(tools)));
  if (method != "tools/call") return mcp_error(message, is_modern ? 404 : 200, mcp::kUnknownMethod, "Method not found");

  const auto tool = std::ranges::find(tools, json_text(json_at(message, "params.name")), &Tool::name);
  if (tool == tools.end()) return mcp_error(message, 200, mcp::kInvalidParams, "Unknown tool");
  return &*tool;
}

}  // namespace faultdrill::gateway
