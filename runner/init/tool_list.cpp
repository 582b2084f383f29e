#include "runner/init/tool_list.hpp"

#include <fmt/format.h>

#include "driver/mcp_client.hpp"
#include "runner/init/arguments.hpp"
#include "runner/init/traits.hpp"

namespace faultdrill::init {
namespace {

constexpr size_t kMostTools = 500;
/// YAML allows a key 1,024 characters, escapes included.
constexpr size_t kLongestName = 200;

ToolDraft draft_of(const std::string& name, const Json& listing, const McpClient& client, bool allow_writes) {
  const Json& schema = json_at(listing, "inputSchema");
  const std::optional<Json> arguments = make_arguments(schema.is_object() ? schema : Json::object());
  ToolDraft tool;
  tool.name = shortened(name, kLongestName);
  tool.arguments = arguments.value_or(Json::object());
  if (name.empty() || tool.name != name || contains(name, std::string(1, '\0'))) {
    tool.left_out = "A stack file cannot hold its name.";
  } else if (const std::string flaw = client.why_unusable(name); !flaw.empty()) {
    tool.left_out = "MCP clients must discard it: " + flaw + ".";
  } else if (!arguments) {
    tool.left_out = "No arguments could be made from its schema.";
  } else if (!allow_writes && !is_marked_read_only(listing)) {
    tool.left_out = "Not marked read-only, so not called. Pass --allow-writes, or fill in the route.";
  }
  return tool;
}

}  // namespace

std::vector<ToolDraft> drafts_of(const Connection& connection, const Options& options) {
  const McpClient& client = *connection.mcp();
  if (client.tools().empty()) throw Error("the server lists no tools");
  for (const std::string& name : options.tools) connection.require_tool(name);
  std::vector<std::pair<std::pair<bool, int>, ToolDraft>> ranked;
  for (const auto& [name, listing] : client.tools()) {
    if (!options.tools.empty() && std::ranges::count(options.tools, name) == 0) continue;
    if (ranked.size() == kMostTools)
      throw Error(fmt::format("the server has more than {} tools\n  hint: choose some with --tool", kMostTools));
    ToolDraft tool = draft_of(name, listing, client, options.allow_writes);
    const std::pair rank(is_marked_read_only(listing), promise_of_reaching_backend(listing, tool.arguments));
    ranked.emplace_back(rank, std::move(tool));
  }
  std::ranges::stable_sort(ranked, [](const auto& left, const auto& right) { return left.first > right.first; });
  if (!options.allow_writes && !ranked.front().first.first) {
    throw Error(
        "no tool is marked read-only, so none was called\n  hint: give the server's read tools the annotation "
        "readOnlyHint: true; or, if it cannot reach a real service, pass --allow-writes");
  }
  std::vector<ToolDraft> tools;
  for (auto& [rank, tool] : ranked) tools.push_back(std::move(tool));
  return tools;
}

}  // namespace faultdrill::init
