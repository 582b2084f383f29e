#include "scenarios/stack_file.hpp"

#include "gateway/importers/importers.hpp"
#include "scenarios/backend_section.hpp"
#include "scenarios/policy_model.hpp"
#include "scenarios/stack_section.hpp"
#include "scenarios/tool_section.hpp"

namespace faultdrill {
namespace {

KillSwitch read_kill_switch(const Node& node, const std::vector<std::string>& placeholders) {
  const auto command = [&](const std::string& name) {
    const Node* given = node.find(name);
    if (!given) node.key_where.fail("kill_switch needs the key \"" + name + "\"", "give the command that does it");
    return Command(*given, placeholders);
  };
  return {command("disable"), command("enable")};
}

gateway::Tool for_gateway(const ToolSection& tool) {
  const ToolInfo& info = tool.options.info;
  return {info.name, tool.routes.front().match, info.effect, info.idempotency,
          tool.routes.size() > 1 ? std::optional(tool.routes.back().match) : std::nullopt};
}

/// The layers come after the tools, which some of them refer to.
void read_layers(StackFile& file, gateway::Options& options, const std::vector<Node>& items) {
  gateway::Surroundings around{file.stack.folder, options.tools};
  std::vector<BackendOptions::Listen>& backends = file.backend.backends;
  for (const auto& backend : backends) around.backends.push_back(backend.name);
  // A policy may put its own backends in place of the default one, but not of a real service.
  if (file.backend.upstreams.empty()) std::erase(around.backends, "");
  options.layers = gateway::read_layers(items, around);
  backends.resize(std::max(backends.size(), around.backends.size()));
  for (size_t place = 0; place < around.backends.size(); ++place) backends[place].name = around.backends[place];
  file.model = describe_layers(options.layers, options.tools);
  for (size_t place = 0; place < file.tools.size(); ++place)
    add_implied_promises(options.layers, options.tools[place], file.tools[place].info, file.model);
}

}  // namespace

const FieldTable kStackFileFields{
    "the stack file",
    {
        {"stack", kTable, "How to start the stack and reach it.", &kStackFields},
        {"tools", kMap, "Its tools, by name.", &kToolFields},
        {"promises", kTable, "What it is said to do.", &kPromiseFields},
        {"backend", kTable, "The one backend, if it needs TLS, an upstream or a fixed address.", &kBackendFields},
        {"backends", kMap | kList, "Named backends, with the same routes and one ledger. Default: one.",
         &kBackendFields},
        kOpenApiField,
        {"routes", kList, "Supporting routes: answered and recorded, but not faulted or counted.",
         &kSupportRouteFields},
        {"patterns", kTable, "Regular expressions that say what a result means. Each replaces its default.",
         &kPatternFields},
        {"known", kList, "Accepted failures: still shown, not fatal, and flagged once they pass.", &kKnownFields},
    }};

StackFile read_stack_file(const Node& root, std::string path) {
  const Fields fields(root, kStackFileFields);
  const auto or_nothing = [&](std::string_view name) { return fields.find(name) ? fields.require(name) : Node(); };
  const std::filesystem::path folder =
      std::filesystem::path(path).has_parent_path() ? std::filesystem::path(path).parent_path() : ".";
  // Read first: g++ 12 destroys a nested aggregate twice if a later initializer throws.
  BackendOptions backend = read_backends(fields, folder);
  Patterns patterns = read_patterns(or_nothing("patterns"));
  StackFile file{.path = std::move(path),
                 .backend = std::move(backend),
                 .patterns = std::move(patterns),
                 .known = fields.items("known"),
                 .source = root.where.source};
  const std::vector<std::string> placeholders = placeholders_for(file.backend.backends);
  file.stack = read_stack_options(fields.require("stack"), folder, placeholders);
  const std::vector<Node> policies = policy_items(fields.require("stack"));
  if (!policies.empty()) file.gateway = {.speaks_mcp = file.stack.protocol != Protocol::http};

  const Node promises = or_nothing("promises");
  const OpenApi api = read_openapi(fields, folder);
  for (const Node& node : fields.require("tools").items) {
    ToolSection tool =
        read_tool(node, promises, file.stack.protocol, file.gateway || file.stack.protocol == Protocol::http, api);
    if (file.gateway) file.gateway->tools.push_back(for_gateway(tool));
    if (const ToolInfo& info = tool.options.info; info.promises.kill_switch) {
      file.kill_switches.emplace(info.name, read_kill_switch(*info.written_promises.find("kill_switch"), placeholders));
    }
    std::ranges::move(tool.routes, std::back_inserter(file.backend.routes));
    file.tools.push_back(std::move(tool.options));
  }
  if (file.tools.empty()) fields.require("tools").fail("there is no tool to call", "list one, with its backend route");
  if (file.gateway) read_layers(file, *file.gateway, policies);
  for (const Node& node : fields.items("routes")) file.backend.routes.push_back(read_support_route(node, api));
  std::ranges::move(api.other_routes(file.backend.routes, Role::support), std::back_inserter(file.backend.routes));
  return file;
}

bool StackFile::has_fixed_address() const {
  return is_already_running() || (stack.protocol != Protocol::mcp_stdio && !stack.url.uses("port")) ||
         std::ranges::any_of(backend.backends,
                             [](const BackendOptions::Listen& each) { return each.address.port != 0; });
}

std::vector<std::string> StackFile::tool_names() const {
  std::vector<std::string> names;
  for (const ToolOptions& tool : tools) names.push_back(tool.info.name);
  return names;
}

}  // namespace faultdrill
