#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "common/config/template.hpp"
#include "common/config/values.hpp"

namespace faultdrill {

/// A shell line or a list of arguments.
class Command {
 public:
  Command(const Node& node, const std::vector<std::string>& placeholders);

  [[nodiscard]] std::vector<std::string> render(const Fillings& fillings) const;
  [[nodiscard]] bool uses(std::string_view placeholder) const;

 private:
  std::vector<Template> words_;
};

enum class McpEra : uint8_t { any, modern, handshake };
constexpr auto names_of(McpEra /*tag*/) { return name_list("any", "modern", "handshake"); }

/// How to start the stack and reach it.
struct StackOptions {
  struct Named {
    std::string name;
    Template value;
  };

  Protocol protocol{};
  McpEra era{};
  std::filesystem::path folder = ".";
  std::optional<Command> command;
  std::optional<Command> reset;
  Template url;
  Template ca;
  std::vector<HeaderTemplate> headers;
  std::vector<Named> env;
  std::vector<Named> files;
  Duration ready_within = 30s;
  /// For an agent program. If not, each prompt is posted to `url` as `body`.
  bool runs_for_each_prompt = false;
  Template body;
};

}  // namespace faultdrill
