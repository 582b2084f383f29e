#include "scenarios/tool_section.hpp"

#include <fmt/format.h>

namespace faultdrill {
namespace {

const std::vector<std::string> kArgumentPlaceholders{"token", "number", "uuid", "env.*"};
const std::vector<std::string> kRequestPlaceholders{"token", "number", "uuid", "env.*", "arguments.*"};

const FieldTable kRequestFields{
    "a request",
    {
        {"method", kScalar, "Default: the backend route's."},
        {"path", kScalar, "With {name} for an argument. Default: the backend route's."},
        {"headers", kMap, "Request headers."},
        {"json", kAnyShape, "A JSON body, in place of the arguments that the path leaves over."},
        {"body", kScalar, "A text body."},
    }};

Node route_with(const Node& backend, const RoutePattern& route, const Fields& request) {
  const Node* path = request.find("path");
  Node text = path ? *path : backend;
  text.text = fmt::format("{} {}", request.get("method", read_text).value_or(route.method()),
                          path ? path->text : route.text().substr(route.method().size() + 1));
  return text;
}

/// Gives the route on which the driver calls.
RoutePattern read_request(const Fields& fields, const RoutePattern& backend_route, ToolOptions& options) {
  Node route = fields.require("backend");
  route.text = backend_route.text();
  if (const Node* given = fields.find("request"); given && given->is_scalar()) {
    route = *given;
  } else if (given) {
    const Fields request(*given, kRequestFields);
    route = route_with(route, backend_route, request);
    request.read("headers", options.headers,
                 [](const Node& headers) { return read_header_templates(headers, kRequestPlaceholders); });
    request.read("body", options.body, Template::text);
    request.read("json", options.body, Template::json);
    options.body_is_json = !request.find("body") || request.find("json");
    if (options.body) options.body->allow_only(kRequestPlaceholders);
  }
  options.route = Template::url_target(route);
  options.route.allow_only(kRequestPlaceholders);
  route.text = options.route.render([](std::string_view) { return Filling{"x"}; });
  RoutePattern pattern(route);
  if (pattern.method() == "*") route.fail("a tool's route needs a method", "write it as in GET /invoices/{id}");
  return pattern;
}

Template read_arguments(const Fields& fields, const std::vector<std::string>& needed) {
  const Node* given = fields.find("arguments");
  Node arguments = given ? *given : Node{.kind = Node::Kind::map};
  for (const std::string& name : needed) {
    if (given && !given->find(name))
      given->key_where.fail(fmt::format("the route needs the argument \"{}\"", name),
                            fmt::format(R"(add {}: "{{{{token}}}}")", name));
    if (!given) arguments.set({.kind = Node::Kind::scalar, .text = "{{token}}", .key = name});
  }
  Template rendered = Template::json(arguments);
  rendered.allow_only(kArgumentPlaceholders);
  return rendered;
}

}  // namespace

const FieldTable kToolFields{
    "a tool",
    joined_fields(
        {{{"backend", kScalar, "The route that is faulted and counted, as in GET /invoices/{id}, or an operationId."},
          {"arguments", kMap,
           "What the driver calls it with. Put {{token}}, {{number}} or {{uuid}} in one that reaches the backend."}},
         route_fields(),
         {{"request", kScalar | kTable,
           "With protocol: http, what the driver sends. Default: the backend route, filled from the arguments.",
           &kRequestFields},
          {"promises", kTable, "Promises for this tool, over the stack's.", &kPromiseFields}}})};

ToolSection read_tool(const Node& node, const Node& promises, Protocol protocol, bool fills_route, const OpenApi& api) {
  const Fields fields(node, kToolFields);
  if (const Node* request = fields.find("request"); request && protocol != Protocol::http) {
    request->key_where.fail("\"request\" is for protocol: http", "any other tool is called with its arguments");
  }
  ToolSection tool;
  tool.routes = read_route_fields(fields, fields.require("backend"), api);
  for (Route& route : tool.routes) route.tool = node.key;
  Route& route = tool.routes.front();
  const RoutePattern called = read_request(fields, route.match, tool.options);
  tool.options.arguments = read_arguments(fields, fills_route ? called.parameters() : std::vector<std::string>());
  tool.options.arguments_given = fields.find("arguments") != nullptr;
  tool.options.called_on = called;
  route.effect = route.effect.value_or(effect_of_method(route.match.method()));

  const Node own_promises =
      merged(promises, fields.find("promises") ? fields.require("promises") : Node{.kind = Node::Kind::map});
  tool.options.info = {node.key,    *route.effect, route.match.text(), route.idempotency, read_promises(own_promises),
                       own_promises};
  return tool;
}

}  // namespace faultdrill
