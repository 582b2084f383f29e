#pragma once

#include "driver/recordings/collector.hpp"

namespace faultdrill::recordings {

struct PlainCall {
  const ToolOptions* tool = nullptr;
  /// From the path, the query and the body; and with them the request itself, without its headers.
  Arguments arguments;
};

/// The call that a plain HTTP request stands for, if it is on a tool's route, perhaps under a base path.
std::optional<PlainCall> match_request(const HttpMessage& request, const std::vector<ToolOptions>& tools);

}  // namespace faultdrill::recordings
