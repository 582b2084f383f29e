#include "reports/model_lines.hpp"

#include <fmt/format.h>

#include <functional>

namespace faultdrill {
namespace {

template <typename Item, typename Key = std::identity>
void add_new(std::vector<Item>& all, const std::vector<Item>& more, Key key = {}) {
  for (const Item& item : more) {
    if (std::ranges::count(all, std::invoke(key, item), key) == 0) all.push_back(item);
  }
}

std::string describe_worst(const ModelInfo::WorstCase& worst) {
  std::string text = fmt::format("{}: at worst {} and {}", worst.tool, counted(worst.attempts, "attempt"),
                                 worst.elapsed ? describe(*worst.elapsed) : "no bound on time");
  if (worst.elapsed && !worst.bounds_body) text += " (no bound if a body drips)";
  return text + (worst.multiplying.empty() ? "; no layers multiply"
                                           : "; these layers multiply: " + join(worst.multiplying, " x "));
}

}  // namespace

ModelInfo model_of(const Report& report) {
  ModelInfo all;
  for (const Judgement& run : report.runs()) {
    const ModelInfo& model = run.info.model;
    add_new(all.policies, model.policies);
    add_new(all.assumptions, model.assumptions);
    add_new(all.ignored, model.ignored);
    add_new(all.worst_cases, model.worst_cases, &ModelInfo::WorstCase::tool);
  }
  return all;
}

Pairs model_lines(const ModelInfo& model) {
  Pairs lines;
  if (!model.policies.empty()) {
    lines.push_back(
        {"Model", "This is a model of documented behaviour, not the vendor's software: " + join(model.policies, "; ")});
  }
  for (const std::string& assumption : model.assumptions) lines.push_back({"Assumes", assumption});
  for (const std::string& ignored : model.ignored) lines.push_back({"Ignores", ignored});
  for (const ModelInfo::WorstCase& worst : model.worst_cases) lines.push_back({"Layers", describe_worst(worst)});
  return lines;
}

}  // namespace faultdrill
