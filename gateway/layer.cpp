#include "gateway/layer.hpp"

#include <fmt/format.h>

namespace faultdrill::gateway {
namespace {

Next with_rules(const Next& next, const Context& context, const Layer& layer, const Next& send) {
  std::vector<Next> by_rule;
  for (const Layer::Rule& rule : layer.rules) {
    const std::string name = rule.route ? rule.route->text() : rule.tool;
    by_rule.push_back(with_policy(next, context.within(name), rule.policy, send));
  }
  by_rule.push_back(with_policy(next, context, layer.policy, send));
  return [layer, by_rule = std::move(by_rule)](Job& job) {
    return by_rule[layer.rule_for(job.tool, job.request.method, job.request.target)](job);
  };
}

Next with_instances(const Next& next, const Context& context, const Layer& layer, const Next& send) {
  std::vector<Next> instances;
  instances.reserve(layer.instances);
  for (int number = 0; number < layer.instances; ++number)
    instances.push_back(with_rules(next, context.within(std::to_string(number)), layer, send));
  // Shared, because a Next is copied and its state must not be.
  const auto state = std::make_shared<std::pair<std::vector<Next>, size_t>>(std::move(instances), 0);
  return [state](Job& job) { return state->first[state->second++ % state->first.size()](job); };
}

}  // namespace

size_t Layer::rule_for(const Tool& tool, std::string_view method, std::string_view target) const {
  const auto fits = [&](const Rule& rule) {
    return rule.route ? rule.route->match(method, target).has_value() : rule.tool == tool.name;
  };
  return std::ranges::find_if(rules, fits) - rules.begin();
}

const Policy& Layer::policy_for(const Tool& tool) const {
  const size_t place = rule_for(tool, tool.route.method(), tool.path());
  return place < rules.size() ? rules[place].policy : policy;
}

Next with_layers(const Next& send, const Context& context, const std::vector<Layer>& layers) {
  Next next = send;
  for (size_t place = layers.size(); place-- > 0;)
    next = with_instances(next, context.within(fmt::format("{} {}", place, layers[place].name)), layers[place], send);
  return next;
}

}  // namespace faultdrill::gateway
