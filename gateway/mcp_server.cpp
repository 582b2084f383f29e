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

/// A request belongs to the handshake era unless it names another version.
bool is_modern(const HttpMessage& request, const Json& message) {
  const std::string* version = find_value(request.headers, "MCP-Protocol-Version");
  return json_at(message, "params._meta").contains(mcp::kVersionKey) ||
         (version && !mcp::is_handshake_version(*version));
}

Json modern_versions() { return Json::array({mcp::kModernVersion}); }

/// Each modern request says what a handshake would have, and repeats in its headers what proxies route by.
std::optional<HttpMessage> refuse_modern(const HttpMessage& request, const Json& message) {
  const Json& meta = json_at(message, "params._meta");
  for (const std::string_view key : {mcp::kVersionKey, mcp::kCapabilitiesKey}) {
    if (!meta.contains(key)) return mcp_error(message, 400, mcp::kInvalidParams, "_meta lacks " + std::string(key));
  }
  const Json& version = meta[mcp::kVersionKey];
  Pairs mirrored{{"MCP-Protocol-Version", json_text(version)}, {"Mcp-Method", json_text(message["method"])}};
  if (message["method"] == "tools/call") mirrored.push_back({"Mcp-Name", json_text(json_at(message, "params.name"))});
  for (const auto& [name, value] : mirrored) {
    if (!mcp::header_gives(request.header(name), value))
      return mcp_error(message, 400, mcp::kHeaderMismatch, name + " is missing or contradicts the body");
  }
  if (json_text(version) == mcp::kModernVersion) return std::nullopt;
  return mcp_error(message, 400, mcp::kUnsupportedVersion, "Unsupported version",
                   {{"supported", modern_versions()}, {"requested", version}});
}

Json input_schema(const RoutePattern& route) {
  Json properties = Json::object();
  for (const std::string& name : route.parameters()) properties[name] = {{"type", "string"}};
  return {{"type", "object"}, {"properties", std::move(properties)}, {"required", route.parameters()}};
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
         {"inputSchema", input_schema(tool.route)},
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

HttpMessage mcp_result(const Json& message, Json result) {
  return json_response(200, dump_json(response_to(message, std::move(result))));
}

}  // namespace

Json response_to(const Json& message, Json result) {
  if (json_at(message, "params._meta").contains(mcp::kVersionKey)) {
    result["resultType"] = "complete";
    result["_meta"]["io.modelcontextprotocol/serverInfo"] = mcp::implementation();
  }
  return mcp::result(message["id"], std::move(result));
}

std::variant<HttpMessage, const Tool*> route_mcp(const HttpMessage& request, const Json& message,
                                                 const std::vector<Tool>& tools) {
  if (has_foreign_origin(request)) return HttpMessage{.status = 403};
  if (request.method != "POST") return HttpMessage{.status = 405, .headers = {{"Allow", "POST"}}};
  if (message.is_discarded()) return mcp_error(nullptr, 400, mcp::kParseError, "Parse error");
  if (!message.is_object()) return mcp_error(nullptr, 400, mcp::kInvalidRequest, "Invalid request");
  if (!message.contains("id") || !message.contains("method")) return HttpMessage{.status = 202};

  const bool modern = is_modern(request, message);
  if (auto refusal = modern ? refuse_modern(request, message) : std::nullopt) return *std::move(refusal);
  const Json capabilities{{"tools", Json::object()}};
  const std::string method = json_text(message["method"]);
  if (method == "server/discover")
    return mcp_result(message, cacheable({{"supportedVersions", modern_versions()}, {"capabilities", capabilities}}));
  if (method == "initialize" && !modern) return mcp_result(message, initialized(message, capabilities));
  if (method == "ping" && !modern) return mcp_result(message, Json::object());
  if (method == "tools/list") return mcp_result(message, cacheable(describe_tools(tools)));
  if (method != "tools/call") return mcp_error(message, modern ? 404 : 200, mcp::kUnknownMethod, "Method not found");

  const auto tool = std::ranges::find(tools, json_text(json_at(message, "params.name")), &Tool::name);
  if (tool == tools.end()) return mcp_error(message, 200, mcp::kInvalidParams, "Unknown tool");
  return &*tool;
}

}  // namespace faultdrill::gateway
