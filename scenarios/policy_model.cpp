#include "scenarios/policy_model.hpp"

#include <fmt/format.h>

#include "gateway/cost.hpp"
#include "gateway/implied.hpp"

namespace faultdrill {
namespace {

ModelInfo::WorstCase worst_case(const std::vector<gateway::Layer>& layers, const gateway::Tool& tool) {
  const gateway::Cost cost = gateway::cost_of(layers, tool);
  ModelInfo::WorstCase worst{tool.name, std::max(1, cost.whole_attempts())};
  if (cost.longest() < gateway::kUnbounded) worst.elapsed = std::max<Duration>(1ms, from_seconds(cost.longest()));
  worst.bounds_body = cost.dripped < gateway::kUnbounded;
  for (const gateway::Layer& layer : layers) {
    const int attempts = gateway::cost_of(layer.policy_for(tool), tool).whole_attempts();
    if (attempts > 1) worst.multiplying.push_back(fmt::format("{} ({})", layer.name, attempts));
  }
  if (worst.multiplying.size() == 1) worst.multiplying.clear();
  return worst;
}

}  // namespace

ModelInfo describe_layers(const std::vector<gateway::Layer>& layers, const std::vector<gateway::Tool>& tools) {
  ModelInfo model;
  for (const gateway::Layer& layer : layers) {
    if (!layer.product.empty()) add_once(model.policies, fmt::format("{} ({})", layer.name, layer.product));
    const std::string prefix = layers.size() > 1 ? layer.product + ": " : "";
    for (const std::string& assumption : layer.assumptions) add_once(model.assumptions, prefix + assumption);
    for (const std::string& ignored : layer.ignored) add_once(model.ignored, prefix + ignored);
  }
  for (const gateway::Tool& tool : tools) {
    if (layers.size() > 1) model.worst_cases.push_back(worst_case(layers, tool));
  }
  return model;
}

void add_implied_promises(const std::vector<gateway::Layer>& layers, const gateway::Tool& tool, ToolInfo& info,
                          ModelInfo& model) {
  if (model.policies.empty()) return;
  gateway::Implied implied = gateway::implied_promises(layers, tool);
  info.written_promises = gateway::with_written(std::move(implied.promises), info.written_promises);
  info.promises = read_promises(info.written_promises);
  if (!implied.gap.empty() && !info.promises.breaker)
    add_once(model.ignored,
             fmt::format("the breaker, in the checks, because {}; write promises.breaker to judge it", implied.gap));
}

}  // namespace faultdrill
