#include "runner/init/complaints.hpp"

#include <nlohmann/json.hpp>

#include "common/base/pattern.hpp"
#include "common/base/text.hpp"
#include "runner/init/answers.hpp"

namespace faultdrill::init {
namespace {

struct Demand {
  std::vector<std::string> path;
  /// Empty if any will do.
  std::string type;
};

/// zod's own list of issues.
std::vector<Demand> demands_in_json(std::string_view complaint) {
  static const Pattern kIssues(R"(\[\s*\{[\s\S]*\}\s*\])");
  const std::vector<std::string> issues = kIssues.search(complaint);
  std::vector<Demand> demands;
  for (const Json& issue : issues.empty() ? Json::array() : parse_json(issues[0])) {
    if (json_at(issue, "code") != "invalid_type") continue;
    Demand& demand = demands.emplace_back(Demand{{}, json_text(json_at(issue, "expected"))});
    for (const Json& step : json_at(issue, "path")) demand.path.push_back(json_text(step));
  }
  return demands;
}

/// `total: Required`, `lines.0.id: Expected number` and `KeyError: 'total'`.
std::vector<Demand> demands_in_words(std::string_view complaint) {
  static const Pattern kDemand(R"(([\w.]+): (?:Required|(?:Invalid input: )?expected (\w+)))"
                               R"(|(?:KeyError\W+|(?:^|: )')(\w+)'\)?(?: \(-\d+\))?$)");
  std::vector<Demand> demands;
  for (const std::string_view clause : split(complaint, ',')) {
    const std::vector<std::string> found = kDemand.search(clause);
    if (found.empty()) continue;
    const std::vector<std::string_view> path = split(found[found[1].empty() ? 3 : 1], '.');
    demands.push_back({{path.begin(), path.end()}, found[2]});
  }
  return demands;
}

Json value_of_type(std::string_view type) {
  if (type == "array") return Json::array();
  if (type == "object" || type == "record") return Json::object();
  if (type == "boolean") return true;
  return type == "number" || type == "int" || type == "integer" ? Json(1) : Json("text");
}

/// The place at a path of keys and first items, made where it is missing.
Json& place_at(Json& body, const std::vector<std::string>& path) {
  Json* place = &body;
  for (const std::string& step : path) {
    const bool is_item = parse_number<size_t>(step).has_value();
    if (is_item ? !place->is_array() : !place->is_object()) *place = nullptr;
    place = is_item ? &(*place)[0] : &(*place)[step];
  }
  return *place;
}

}  // namespace

Json mended_answer(const Json& answer, std::string_view complaint) {
  constexpr size_t kDeepest = 16;
  const Json before = answer.contains("json") ? answer["json"] : answer_with_token()["json"];
  std::vector<Demand> demands = demands_in_json(complaint);
  if (demands.empty()) demands = demands_in_words(complaint);
  Json body = before;
  for (const auto& [path, type] : demands) {
    if (path.size() <= kDeepest) place_at(body, path) = value_of_type(type);
  }
  return body == before ? Json() : as_answer(std::move(body));
}

}  // namespace faultdrill::init
