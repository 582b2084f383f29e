#include "runner/init/draft_text.hpp"

#include <fmt/format.h>

#include "runner/yaml_text.hpp"

namespace faultdrill::init {
namespace {

/// A route is plain text after its key, but for the few marks that YAML reads there.
std::string route_text(const std::string& route) {
  const bool is_plain = !route.starts_with('*') && !route.ends_with(':') && !contains(route, ": ") &&
                        !contains(route, "#") && printable(route) == route;
  return is_plain ? route : yaml_string(route);
}

std::vector<std::string> lines_of(const ToolDraft& tool) {
  std::vector<std::string> lines{yaml_string(tool.name) + ":"};
  const auto add = [&](std::string_view key, const std::string& value, std::string_view remark = "") {
    lines.push_back(fmt::format("  {}: {}{}{}", key, value, remark.empty() ? "" : "    # ", remark));
  };
  if (!tool.arguments.empty()) add("arguments", yaml_flow(tool.arguments));
  if (tool.route.empty()) {
    add("backend", "METHOD /path");
    return lines;
  }
  add("backend", route_text(tool.route),
      tool.carries_token ? "" : "no token gets here, so overlapping calls cannot be judged");
  if (tool.effect != effect_of_method(tool.route.substr(0, tool.route.find(' '))))
    add("effect", "read", "it seems only to read; remove this if it writes");
  if (!tool.respond.is_null() && tool.left_out.empty()) add("respond", yaml_flow(tool.respond));
  if (!tool.idempotency.empty())
    add("idempotency", yaml_string(tool.idempotency), "the stack sends it; write none if the real backend ignores it");
  if (!tool.volatile_fields.empty()) add("volatile", yaml_flow(tool.volatile_fields));
  if (!tool.lookup.route.empty()) add("lookup", route_text(tool.lookup.route), "asks whether the write has landed");
  if (!tool.lookup.found.is_null()) add("found", yaml_flow(tool.lookup.found));
  if (!tool.lookup.missing.is_null()) add("missing", yaml_flow(tool.lookup.missing));
  return lines;
}

std::string tools_text(const std::vector<ToolDraft>& tools) {
  std::string usable = "tools:\n";
  std::string left_out;
  std::string_view reason;
  for (const ToolDraft& tool : tools) {
    if (!tool.left_out.empty() && std::exchange(reason, tool.left_out) != tool.left_out)
      left_out += "\n" + yaml_comment("  ", tool.left_out);
    for (const std::string& line : lines_of(tool)) {
      if (tool.left_out.empty()) usable += "  " + line + "\n";
      if (!tool.left_out.empty()) left_out += "  # " + line + "\n";
    }
  }
  return usable + left_out;
}

}  // namespace

std::string draft_text(const Draft& draft) {
  std::string text = tools_text(draft.tools);
  if (!draft.routes.empty()) text += "\nroutes:    # other requests: answered, but not faulted or counted\n";
  for (const auto& [route, answer] : draft.routes) {
    text += "  - match: " + route_text(route) + "\n";
    if (!answer.is_null()) text += "    respond: " + yaml_flow(answer) + "\n";
  }
  return text + R"(
# Say what the stack promises, and more is checked. "faultdrill explain stack-file" lists every key.
# promises: {attempts: 3, deadline: 10s, breaker: {opens_after: 5, open_for: 30s}}
)";
}

}  // namespace faultdrill::init
