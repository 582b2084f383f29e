#pragma once

#include <map>

#include "driver/reply.hpp"
#include "driver/stack_options.hpp"
#include "driver/tool_options.hpp"
#include "fakebackend/backend.hpp"
#include "gateway/gateway.hpp"

namespace faultdrill {

struct KillSwitch {
  Command disable;
  Command enable;
};

/// A stack under test: how to start it, its tools and routes, and its promises.
struct StackFile {
  /// As the user gave it.
  std::string path;
  StackOptions stack;
  /// Set if the stack is the embedded gateway.
  std::optional<gateway::Options> gateway;
  ModelInfo model;
  BackendOptions backend;
  std::vector<ToolOptions> tools;
  /// By tool.
  std::map<std::string, KillSwitch> kill_switches;
  Patterns patterns;
  /// As written, so that planning, which knows the checks, can point at a wrong name.
  std::vector<Node> known;
  std::shared_ptr<const Source> source;

  [[nodiscard]] bool is_already_running() const { return !stack.command && !gateway; }
  /// Whether two copies of it would fight over an address.
  [[nodiscard]] bool has_fixed_address() const;
  [[nodiscard]] std::vector<std::string> tool_names() const;
};

extern const FieldTable kStackFileFields;
/// Throws a located Error. Nothing is started.
StackFile read_stack_file(const Node& root, std::string path);

}  // namespace faultdrill
