#pragma once

#include <optional>

#include "common/config/route_pattern.hpp"
#include "common/history/intent_table.hpp"
#include "common/history/run_info.hpp"
#include "common/net/http.hpp"

namespace faultdrill {

/// One call from a recording.
struct RecordedCall {
  Id number = 0;
  Id conversation = 0;
  bool is_repeat = false;
  /// A JSON object.
  std::string arguments;
  /// If it was recorded as plain HTTP: a JSON object of its `method`, `target`, `type` and `body`.
  std::string request;
};

/// How the driver calls one tool.
struct ToolOptions {
  ToolInfo info;
  /// A JSON object.
  Template arguments;
  /// Whether the stack file gives them.
  bool arguments_given = false;
  /// In place of them.
  std::optional<RecordedCall> recorded;

  // Over plain HTTP:
  /// A method and a path, with `{name}` for arguments.
  Template route;
  /// The same, to know a recorded request by.
  RoutePattern called_on;
  std::vector<HeaderTemplate> headers;
  /// In place of the arguments that the route leaves over.
  std::optional<Template> body;
  bool body_is_json = true;

  [[nodiscard]] bool uses(std::string_view placeholder) const;
  [[nodiscard]] bool has_token() const { return uses("token") || uses("uuid") || uses("number"); }
  /// Whether it can be called with no recording.
  [[nodiscard]] bool has_own_arguments() const { return arguments_given || has_token(); }
  [[nodiscard]] Json render_arguments(const Tokens& tokens) const;
  [[nodiscard]] HttpMessage render_request(const Tokens& tokens) const;
};

}  // namespace faultdrill
