#include "common/history/model.hpp"

#include <nlohmann/json.hpp>

#include "common/config/values.hpp"

namespace faultdrill {
namespace {

/// Null if it is absent.
Node member_or_empty(const Node& map, std::string_view name) {
  const Node* value = map.find(name);
  return value ? *value : Node{.where = map.where};
}

ModelInfo::WorstCase read_worst_case(const Node& node) {
  ModelInfo::WorstCase worst{.tool = read_text(member_or_empty(node, "tool")),
                             .attempts = read_count(member_or_empty(node, "attempts")),
                             .bounds_body = read_flag(member_or_empty(node, "bounds_body")),
                             .multiplying = read_texts(member_or_empty(node, "multiplying"))};
  if (const Node elapsed = member_or_empty(node, "elapsed_s"); !elapsed.is_null())
    worst.elapsed = from_seconds(read_positive(elapsed));
  return worst;
}

}  // namespace

Json model_json(const ModelInfo& model) {
  Json worst_cases = Json::array();
  for (const ModelInfo::WorstCase& worst : model.worst_cases) {
    worst_cases.push_back({{"tool", worst.tool},
                           {"attempts", worst.attempts},
                           {"elapsed_s", worst.elapsed ? Json(to_seconds(*worst.elapsed)) : Json()},
                           {"bounds_body", worst.bounds_body},
                           {"multiplying", worst.multiplying}});
  }
  return {{"policies", model.policies},
          {"assumptions", model.assumptions},
          {"ignored", model.ignored},
          {"worst_cases", worst_cases}};
}

ModelInfo read_model(const Node& node) {
  ModelInfo model{read_texts(member_or_empty(node, "policies")), read_texts(member_or_empty(node, "assumptions")),
                  read_texts(member_or_empty(node, "ignored"))};
  for (const Node& worst : member_or_empty(node, "worst_cases").items)
    model.worst_cases.push_back(read_worst_case(worst));
  return model;
}

}  // namespace faultdrill
