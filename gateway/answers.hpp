#pragma once

#include "gateway/policy.hpp"

// What the gateway tells its caller.
namespace faultdrill::gateway {

/// An MCP tool result.
Json tool_result(const Job& job, const Result& result, Errors errors);
/// A proxy's response: the backend's own wherever that is the whole truth.
HttpMessage proxy_response(const Job& job, Result result, Errors errors);

}  // namespace faultdrill::gateway
