#pragma once

#include "driver/tool_options.hpp"
#include "fakebackend/openapi/openapi.hpp"

// One entry under the `tools` key of a stack file.
namespace faultdrill {

struct ToolSection {
  ToolOptions options;
  /// Its backend route, and then its lookup if it has one.
  std::vector<Route> routes;
};

extern const FieldTable kToolFields;

/// `promises` are the stack's own. `fills_route` is whether faultdrill builds the tool's request from its arguments.
ToolSection read_tool(const Node& node, const Node& promises, Protocol protocol, bool fills_route, const OpenApi& api);

}  // namespace faultdrill
