#pragma once

#include <variant>

#include "gateway/job.hpp"

// The MCP side of the gateway, stateless in both eras.
namespace faultdrill::gateway {

/// The response to anything but a good `tools/call`; or, for that, the tool to call.
std::variant<HttpMessage, const Tool*> route_mcp(const HttpMessage& request, const Json& message,
                                                 const std::vector<Tool>& tools);

/// The JSON-RPC response, in the era of the request.
Json response_to(const Json& message, Json result);

}  // namespace faultdrill::gateway
