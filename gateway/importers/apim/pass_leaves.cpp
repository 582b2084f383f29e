// The elements that hold no other policies.
#include "gateway/importers/apim/csharp.hpp"
#include "gateway/importers/apim/pass.hpp"
#include "gateway/importers/settings.hpp"

namespace faultdrill::gateway::apim {

using flow::Steps;
using Part = flow::Edit::Part;

void Pass::use(Target target) {
  if (std::ranges::count(result.targets, target.name, &Target::name) == 0) result.targets.push_back(std::move(target));
}

bool Pass::add_forward(Steps& steps, const flow::Forward& forward, const XmlElement& element) {
  if (!is_routed_) use({.where = element.where});
  if (retry_depth_ > 0 && !forward.keeps_request_body)
    reading_.layer.assume("without buffer-request-body=\"true\", a retry is sent with an empty body");
  if (retry_depth_ > 0 && forward.raises_status)
    reading_.layer.assume("with fail-on-error-status-code, an error status goes to <on-error>, past <retry>");
  steps.push_back({forward});
  ++forwards;
  return true;
}

bool Pass::base(Steps& steps, const XmlElement& element) {
  if (element.where.source)
    reading_.layer.assume("<base /> inherits nothing, but for a plain <forward-request /> if the policy has none");
  if (section_ == Section::backend && base_forwards_) add_forward(steps, read_forward_request({}, reading_), element);
  return true;
}

bool Pass::forward_request(Steps& steps, const XmlElement& element) {
  require_section(element, Section::backend);
  return add_forward(steps, read_forward_request(element, reading_), element);
}

bool Pass::send_request(Steps& steps, const XmlElement& element) {
  if (responses_.contains(element.attribute("response-variable-name")))
    return add_forward(steps, read_send_request(element, reading_), element);
  reading_.layer.assume("a <send-request> to another service succeeds at once");
  return false;
}

bool Pass::set_backend_service(Steps& steps, const XmlElement& element) {
  const Node* id = setting(element.attributes, "backend-id");
  if (!id && !setting(element.attributes, "base-url"))
    element.where.fail("<set-backend-service> needs backend-id or base-url");
  Node value = id ? *id : required(element.attributes, "base-url");
  if (!id && is_code(value) && retry_depth_ == 0) {
    reading_.layer.assume("a base-url that is computed outside <retry> is always the same backend");
    value.text = "computed";
  }
  for (const std::string& name : reading_.values.choices(value)) use({name, !id, value.where});
  steps.push_back({flow::Select{reading_.values.expression(value)}});
  return is_routed_ = true;
}

bool Pass::set_variable(Steps& steps, const XmlElement& element) {
  const std::string name = element.attribute("name");
  if (!reading_.values.is_needed(name)) return false;
  Expression value = reading_.values.expression(required(element.attributes, "value"));
  steps.push_back({flow::Assign{name, std::move(value)}});
  return true;
}

bool Pass::set_header(Steps& steps, const XmlElement& element) {
  const std::string name = lower(element.attribute("name"));
  const bool matters =
      is_after_call() ? name == "retry-after" : contains(name, "idempoten") || name == "repeatability-request-id";
  if (matters)
    steps.push_back(
        {read_set_header(element, is_after_call() ? Part::response_header : Part::request_header, reading_)});
  return matters;
}

bool Pass::set_status(Steps& steps, const XmlElement& element) {
  steps.push_back({read_set_status(element, reading_)});
  return true;
}

bool Pass::return_response(Steps& steps, const XmlElement& element) {
  std::ranges::move(read_return_response(element, reading_), std::back_inserter(steps));
  return true;
}

bool Pass::limit(Steps& steps, const XmlElement& element) {
  require_section(element, Section::inbound);
  steps.push_back({read_limit(element, reading_)});
  return true;
}

}  // namespace faultdrill::gateway::apim
