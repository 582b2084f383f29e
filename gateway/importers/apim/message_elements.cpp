#include <fmt/format.h>

#include "gateway/importers/apim/csharp.hpp"
#include "gateway/importers/apim/elements.hpp"
#include "gateway/importers/settings.hpp"

namespace faultdrill::gateway::apim {
namespace {

using Op = Expression::Op;
using Part = flow::Edit::Part;

/// What a computed body is sure to say.
std::string string_literals(std::string_view code) {
  std::vector<std::string> literals;
  const std::vector<std::string_view> parts = split(code, '"');
  for (size_t place = 1; place < parts.size(); place += 2) literals.emplace_back(parts[place]);
  return join(literals, " ");
}

Expression status_of(const Node& code, Values& values) {
  return is_code(code) ? values.expression(code) : constant(static_cast<double>(read_status(code)));
}

std::vector<flow::Edit> edits_in(const XmlElement& element, const Reading& reading) {
  std::vector<flow::Edit> edits;
  if (const Node* code = setting(element.attributes, "status-code"))
    edits.push_back({Part::status, "", status_of(*code, reading.values)});
  for (const XmlElement& child : element.children) {
    if (child.name == "set-status") {
      edits.push_back(read_set_status(child, reading));
    } else if (child.name == "set-body") {
      edits.push_back(read_set_body(child, reading));
    } else if (child.name != "set-header") {
      child.where.fail(fmt::format("<{}> cannot stand in <{}>", child.name, element.name),
                       suggestion(child.name, {"set-status", "set-header", "set-body"}));
    } else if (const XmlElement* value = child.child("value"); value && reading.values.if_understood(value->text)) {
      edits.push_back(read_set_header(child, Part::response_header, reading));
    }
  }
  return edits;
}

}  // namespace

flow::Edit read_set_status(const XmlElement& element, const Reading& reading) {
  allow_attributes(element, {"code", "reason"});
  return {Part::status, "", status_of(required(element.attributes, "code"), reading.values)};
}

flow::Edit read_set_body(const XmlElement& element, const Reading& reading) {
  if (const auto body = reading.values.if_understood(element.text)) return {Part::body, "", *body};
  if (contains(element.text.text, "Response.Body")) {
    reading.layer.assume("a body computed from the backend's is the backend's own");
    return {Part::body, "", fact(Op::body)};
  }
  reading.layer.assume("a computed body says what its string literals say");
  return {Part::body, "", constant(string_literals(element.text.text))};
}

flow::Edit read_set_header(const XmlElement& element, Part part, const Reading& reading) {
  const Node name = reading.values.required_fixed(element, "name");
  const std::string header = read_header_name({.key = name.text, .key_where = name.where});
  const std::string action = lower(reading.values.fixed(element, "exists-action").value_or(Node()).text);
  const XmlElement* given = element.child("value");
  const Expression value = given && action != "delete" ? reading.values.expression(given->text) : constant({});
  const Expression present = fact(part == Part::request_header ? Op::request_header : Op::response_header, header);
  return {part, header, action == "skip" ? applied(Op::coalesce, {present, value}) : value};
}

flow::Steps read_return_response(const XmlElement& element, const Reading& reading) {
  std::vector<flow::Edit> edits = edits_in(element, reading);
  flow::Steps steps;
  // The new response may be made from the old, so its parts are worked out before the old one goes.
  for (flow::Edit& edit : edits) {
    const std::string held = fmt::format("part {} of the response", steps.size());
    steps.push_back({flow::Assign{held, std::exchange(edit.value, fact(Op::variable, held))}});
  }
  if (!setting(element.attributes, "response-variable-name")) steps.push_back({flow::Discard()});
  for (flow::Edit& edit : edits) steps.push_back({std::move(edit)});
  steps.push_back({flow::Finish()});
  return steps;
}

}  // namespace faultdrill::gateway::apim
