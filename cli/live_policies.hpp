#pragma once

#include "cli/commands.hpp"
#include "gateway/gateway.hpp"

namespace faultdrill {

/// What `faultdrill gateway` runs, and the files that it came from.
class LivePolicies {
 public:
  LivePolicies(const GatewayArguments& arguments, std::vector<std::string> backends)
      : arguments_(arguments), backends_(std::move(backends)) {}

  /// Reads every file afresh, and tells standard error what the model assumes. Throws Error.
  gateway::Options read();
  /// Gives the gateway each good edit, until the task is cancelled.
  Task<> follow(Loop& loop, gateway::Gateway& server);

 private:
  [[nodiscard]] std::vector<Node> named_policies() const;
  [[nodiscard]] std::string stamp() const;

  const GatewayArguments& arguments_;
  std::vector<std::string> backends_;
  std::vector<std::filesystem::path> files_;
};

}  // namespace faultdrill
