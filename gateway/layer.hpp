#pragma once

#include "gateway/policy.hpp"

namespace faultdrill::gateway {

/// One of the nested policies of a gateway.
struct Layer {
  /// A policy for one tool or one route, with state of its own.
  struct Rule {
    std::string tool;
    std::optional<RoutePattern> route;
    Policy policy;
  };

  /// For the calls that no rule takes.
  Policy policy;
  /// The first that fits a call takes it.
  std::vector<Rule> rules;
  /// Copies that take calls in turn, and count apart.
  int instances = 1;

  // For reports.
  std::string name;
  /// Whose policy it models, or empty.
  std::string product;
  std::vector<std::string> assumptions;
  std::vector<std::string> ignored;

  /// The place of the rule that takes the request, or the number of rules.
  [[nodiscard]] size_t rule_for(const Tool& tool, std::string_view method, std::string_view target) const;
  [[nodiscard]] const Policy& policy_for(const Tool& tool) const;
  void assume(std::string_view assumption) { add_once(assumptions, assumption); }
};

/// Wraps `send` in the layers, the first of which is the outermost.
Next with_layers(const Next& send, const Context& context, const std::vector<Layer>& layers);

}  // namespace faultdrill::gateway
