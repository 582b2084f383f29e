#include <fmt/core.h>

#include "cli/output.hpp"
#include "common/base/error.hpp"
#include "common/config/document.hpp"
#include "runner/interrupt.hpp"
#include "scenarios/stack_file.hpp"

namespace faultdrill {
namespace {

gateway::Upstream parse_backend(std::string_view text) {
  const size_t equals = text.substr(0, text.find("://")).find('=');
  const bool is_named = equals != std::string_view::npos;
  const auto url = parse_url(is_named ? text.substr(equals + 1) : text);
  if (!url || contains(url->target, "?")) {
    throw Error("--backend takes an http:// URL with no query or password, as in http://127.0.0.1:8080 or NAME=URL");
  }
  return {std::string(is_named ? text.substr(0, equals) : ""), url->address,
          url->target.substr(0, url->target.find_last_not_of('/') + 1)};
}

/// An unnamed one is called by its place in the list, from 1.
std::vector<gateway::Upstream> parse_backends(const std::vector<std::string>& texts) {
  std::vector<gateway::Upstream> backends;
  for (const std::string& text : texts) {
    gateway::Upstream backend = parse_backend(text);
    if (backend.name.empty()) backend.name = std::to_string(backends.size() + 1);
    if (std::ranges::count(backends, backend.name, &gateway::Upstream::name) > 0)
      throw Error(printable(fmt::format("two backends are called \"{}\"", backend.name)));
    backends.push_back(std::move(backend));
  }
  return backends;
}

Node keyed(std::string key, Node node) {
  node.key = std::move(key);
  return node;
}

/// The stack file, or a bare proxy's, with the command line's policies and backends in place of its own.
Node stack_file_for(const GatewayArguments& arguments, const std::vector<gateway::Upstream>& backends) {
  constexpr const char* kProxy = "{stack: {protocol: http}, tools: {root: {backend: GET /}}}";
  Node root = arguments.stack_file.empty() ? parse_document("", kProxy) : load_document(arguments.stack_file);
  const Node given = Fields(root, kStackFileFields).require("stack");
  Node stack;
  for (const Node& value : given.items) {
    if (value.key == "policy" || (value.key == "protocol" && lower(value.text) == "http")) stack.set(value);
  }
  std::vector<Node> files;
  for (const std::string& path : arguments.policies) files.push_back(scalar_node(std::filesystem::absolute(path)));
  if (!files.empty()) stack.set(keyed("policy", list_node(std::move(files))));
  if (!stack.find("policy")) throw Error("name a policy file, or with -c a stack file that has stack.policy");
  root.set(keyed("stack", std::move(stack)));

  std::vector<Node> names;
  for (const gateway::Upstream& backend : backends) names.push_back(scalar_node(backend.name));
  root.set(keyed("backends", list_node(std::move(names))));
  return root;
}

}  // namespace

ExitCode gateway_command(const GatewayArguments& arguments, Interrupt& interrupt) {
  const std::vector<gateway::Upstream> backends = parse_backends(arguments.backends);
  const StackFile file = read_stack_file(stack_file_for(arguments, backends), arguments.stack_file);
  const gateway::Options options = file.gateway.value_or(gateway::Options());
  Loop loop;
  const gateway::Context context{
      loop, [&](std::string_view name) { return environment_filling(name).value_or(Filling{"."}); }, file.stack.folder,
      [](std::string_view trouble) { fmt::print(stderr, "{}\n", trouble); }};
  const gateway::Gateway server(context, options, {arguments.host, arguments.port}, backends,
                                Random(seed_or_random(arguments.seed)));
  print(fmt::format("gateway {}{}\n", server.address().url(), options.speaks_mcp ? "/mcp" : ""));
  loop.run(interrupt.wait(loop));
  return ExitCode::pass;
}

}  // namespace faultdrill
