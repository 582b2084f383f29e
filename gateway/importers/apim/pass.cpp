#include "gateway/importers/apim/pass.hpp"

#include <fmt/format.h>

#include "gateway/importers/apim/bystanders.hpp"

namespace faultdrill::gateway::apim {
namespace {

using flow::Steps;

/// A 4xx before the backend is asked: a check of credentials or input, which the driver's calls are taken to pass.
bool turns_caller_away(const XmlElement& element) {
  const XmlElement* status = element.child("set-status");
  const int code = parse_number<int>(status ? status->attribute("code") : "").value_or(0);
  return code / 100 == 4 && code != 408 && code != 429;
}

}  // namespace

Pass::Pass(const Sections& sections, const std::set<std::string>& responses, const Reading& reading)
    : responses_(responses),
      reading_(reading),
      base_forwards_(responses.empty() && !any_holds(sections, "forward-request")) {
  for (size_t place = 0; place < sections.size(); ++place) {
    section_ = static_cast<Section>(place);
    add_children(section_ == Section::on_error ? result.flow.on_error : result.flow.steps, sections[place]);
  }
}

void Pass::add_children(Steps& steps, const XmlElement& parent) {
  using Handler = bool (Pass::*)(Steps&, const XmlElement&);
  static const std::map<std::string, Handler> kHandlers{{"base", &Pass::base},
                                                        {"choose", &Pass::choose},
                                                        {"retry", &Pass::retry},
                                                        {"forward-request", &Pass::forward_request},
                                                        {"send-request", &Pass::send_request},
                                                        {"set-backend-service", &Pass::set_backend_service},
                                                        {"set-variable", &Pass::set_variable},
                                                        {"set-header", &Pass::set_header},
                                                        {"set-status", &Pass::set_status},
                                                        {"return-response", &Pass::return_response},
                                                        {"mock-response", &Pass::return_response},
                                                        {"limit-concurrency", &Pass::limit_concurrency},
                                                        {"rate-limit", &Pass::limit},
                                                        {"rate-limit-by-key", &Pass::limit},
                                                        {"quota", &Pass::limit},
                                                        {"quota-by-key", &Pass::limit}};
  static const std::vector<std::string> kNames = [] {
    std::vector<std::string> names;
    for (const auto& [name, handler] : kHandlers) names.push_back(name);
    return names;
  }();
  for (const XmlElement& element : parent.children) {
    require_no_needed_output(element);
    const auto handler = kHandlers.find(element.name);
    if (element.name == "set-body" && is_after_call() && parent.child("set-status")) {
      steps.push_back({read_set_body(element, reading_)});
    } else if (handler == kHandlers.end() || !(this->*handler->second)(steps, element)) {
      if (handler == kHandlers.end()) require_bystander(element, kNames);
      ignored.insert(element.name);
    }
  }
}

Steps Pass::children_of(const XmlElement& parent) {
  Steps steps;
  add_children(steps, parent);
  return steps;
}

void Pass::require_section(const XmlElement& element, Section section) const {
  if (section_ != section)
    element.where.fail(fmt::format("<{}> belongs in <{}>", element.name, name_of(section)), "move it there");
}

void Pass::require_no_needed_output(const XmlElement& element) const {
  for (const Node& attribute : element.attributes.items) {
    if (!attribute.key.ends_with("variable-name") || !reading_.values.is_needed(attribute.text)) continue;
    attribute.fail(
        fmt::format("the policy depends on this variable, and what <{}> puts in it is not modelled", element.name),
        hint_to_ignore(element));
  }
}

bool Pass::retry(Steps& steps, const XmlElement& element) {
  constexpr int kDeepest = 3;
  if (const XmlElement* wait = element.child("wait")) wait->where.fail("<wait> cannot stand in <retry>");
  if (++retry_depth_ > kDeepest) element.where.fail(fmt::format("more than {} nested retries", kDeepest));
  flow::Repeat repeat = read_retry(element, reading_);
  const int before = forwards;
  repeat.steps = children_of(element);
  --retry_depth_;
  if (forwards == before)
    element.where.fail("this <retry> does not repeat the backend call",
                       "put <forward-request /> in it, or " + hint_to_ignore(element));
  steps.push_back({std::move(repeat)});
  return true;
}

bool Pass::choose(Steps& steps, const XmlElement& element) {
  std::vector<std::pair<const XmlElement*, Steps>> cases;
  const bool was_routed = is_routed_;
  bool all_route = element.child("otherwise");
  for (const XmlElement& each : element.children) {
    if (each.name != "when" && each.name != "otherwise")
      each.where.fail(fmt::format("<{}> cannot stand in <choose>", each.name),
                      suggestion(each.name, {"when", "otherwise"}));
    is_routed_ = was_routed;
    const XmlElement* answer = each.child("return-response");
    if (section_ == Section::inbound && answer && turns_caller_away(*answer)) {
      reading_.layer.assume("calls pass the inbound checks that answer with a 4xx");
      continue;
    }
    cases.emplace_back(&each, children_of(each));
    all_route &= is_routed_ || answer;
  }
  is_routed_ = was_routed || all_route;
  while (!cases.empty() && cases.back().second.empty()) cases.pop_back();
  flow::Branch branch;
  for (auto& [each, inner] : cases) {
    Expression condition = each->name == "when" ? reading_.values.condition(*each, "condition") : constant(true);
    branch.cases.push_back({std::move(condition), std::move(inner)});
  }
  if (!cases.empty()) steps.push_back({std::move(branch)});
  return !cases.empty();
}

bool Pass::limit_concurrency(Steps& steps, const XmlElement& element) {
  allow_attributes(element, {"key", "max-count"});
  reading_.layer.assume("all calls share the key of <limit-concurrency>, whose 429 has no Retry-After");
  flow::Gate gate{read_count(reading_.values.required_fixed(element, "max-count"))};
  gate.steps = children_of(element);
  steps.push_back({std::move(gate)});
  return true;
}

}  // namespace faultdrill::gateway::apim
