#include "cli/live_policies.hpp"

#include <fmt/format.h>

#include "common/base/error.hpp"
#include "common/base/on_exit.hpp"
#include "common/config/document.hpp"
#include "common/net/waiting.hpp"
#include "gateway/importers/importers.hpp"
#include "reports/model_lines.hpp"
#include "scenarios/policy_model.hpp"
#include "scenarios/stack_file.hpp"

namespace faultdrill {
namespace {

constexpr Duration kLookInterval = 250ms;

/// The tools and the protocol of a stack file, whatever its own stack is.
gateway::Options tools_of(Node root, const std::string& path) {
  Node stack = Fields(root, kStackFileFields).require("stack");
  std::erase_if(stack.items, [](const Node& value) { return value.key != "protocol" || lower(value.text) != "http"; });
  stack.set({.kind = Node::Kind::map, .key = "policy"});
  root.set(std::move(stack));
  return read_stack_file(root, path).gateway.value_or(gateway::Options());
}

}  // namespace

std::vector<Node> LivePolicies::named_policies() const {
  std::vector<Node> items;
  for (const std::string& text : arguments_.policies)
    items.push_back(text.starts_with('{') ? parse_document("the command line", text) : scalar_node(text));
  return items;
}

gateway::Options LivePolicies::read() {
  gateway::Options options{.speaks_mcp = false};
  gateway::Surroundings around{.backends = backends_};
  const OnExit remember([&] { files_ = around.files; });
  std::vector<Node> items = named_policies();
  if (const std::string& path = arguments_.stack_file; !path.empty()) {
    const Node root = load_document(around.files.emplace_back(path));
    options = tools_of(root, path);
    around.tools = options.tools;
    if (const Node* own = root.find("stack")->find("policy"); own && items.empty()) {
      items = own->as_list();
      around.folder = std::filesystem::path(path).parent_path();
    }
  }
  if (items.empty()) throw Error("name a policy file, or with -c a stack file that has stack.policy");
  options.layers = gateway::read_layers(items, around);
  for (const auto& [label, text] : model_lines(describe_layers(options.layers, options.tools)))
    fmt::print(stderr, "{:<9}{}\n", lower(label), printable(text));
  return options;
}

std::string LivePolicies::stamp() const {
  std::string stamps;
  for (const std::filesystem::path& file : files_) {
    std::error_code missing;
    stamps += fmt::format("{} {}\n", std::filesystem::last_write_time(file, missing).time_since_epoch().count(),
                          std::filesystem::file_size(file, missing));
  }
  return stamps;
}

Task<> LivePolicies::follow(Loop& loop, gateway::Gateway& server) {
  std::string applied = stamp();
  for (std::string seen = applied;;) {
    co_await sleep_for(loop, kLookInterval);
    // A file that is still being written is left for the next look.
    const std::string before = std::exchange(seen, stamp());
    if (seen != before || seen == applied) continue;
    applied = seen;
    try {
      server.use(read().layers);
      fmt::print(stderr, "the changed policy applies\n");
    } catch (const Error& error) {
      fmt::print(stderr, "the old policy stays: {}\n", error.what());
    }
  }
}

}  // namespace faultdrill
