#pragma once

#include <optional>

#include "common/config/route_pattern.hpp"
#include "common/history/intent_table.hpp"
#include "common/history/run_info.hpp"
#include "common/net/http.hpp"

namespace faultdrill {

/// How the driver calls one tool.
struct ToolOptions {
  ToolInfo info;
  /// A JSON object.
  Template arguments;

  // Over plain HTTP:
  /// A method and a path, with `{name}` for arguments.
  Template route;
  std::vector<HeaderTemplate> headers;
  /// In place of the arguments that the route leaves over.
  std::optional<Template> body;
  bool body_is_json = true;

  [[nodiscard]] bool uses(std::string_view placeholder) const;
  [[nodiscard]] Json render_arguments(const Tokens& tokens) const;
  [[nodiscard]] HttpMessage render_request(const Tokens& tokens) const;
};

}  // namespace faultdrill
