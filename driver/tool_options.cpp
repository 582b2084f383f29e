#include "driver/tool_options.hpp"

#include <nlohmann/json.hpp>

namespace faultdrill {
namespace {

std::optional<Filling> token_or_variable(const Tokens& tokens, std::string_view name) {
  return name.starts_with("env.") ? environment_filling(name) : tokens.filling(name);
}

HttpMessage recorded_request(const Json& recorded) {
  HttpMessage request{.method = recorded["method"], .target = recorded["target"], .body = recorded["body"]};
  if (const std::string type = recorded["type"]; !type.empty()) request.headers.push_back({"Content-Type", type});
  return request;
}

}  // namespace

bool ToolOptions::uses(std::string_view placeholder) const {
  return arguments.uses(placeholder) || route.uses(placeholder) || (body && body->uses(placeholder)) ||
         std::ranges::any_of(headers, [&](const HeaderTemplate& header) { return header.value.uses(placeholder); });
}

Json ToolOptions::render_arguments(const Tokens& tokens) const {
  if (recorded) return parse_json(recorded->arguments);
  return parse_json(
      arguments.render([&](std::string_view name) { return token_or_variable(tokens, name).value_or(Filling()); }));
}

HttpMessage ToolOptions::render_request(const Tokens& tokens) const {
  const Json values = render_arguments(tokens);
  const Fillings fillings = [&](std::string_view name) {
    if (auto token = token_or_variable(tokens, name)) return *token;
    const Json& value = json_at(values, name.substr(name.find('.') + 1));
    return Filling{json_text(value), !value.is_string() && !value.is_null()};
  };
  std::optional<RoutePattern> rendered;
  if (std::string text = route.render(fillings); text != called_on.text())
    rendered.emplace(scalar_node(std::move(text)));
  const RoutePattern& pattern = rendered ? *rendered : called_on;
  RoutePattern::Filled filled = pattern.fill(values);
  HttpMessage request{.method = pattern.method(),
                      .target = std::move(filled.target),
                      .body = body ? body->render(fillings) : std::move(filled.body)};
  if (!request.body.empty())
    request.headers.push_back({"Content-Type", body_is_json ? "application/json" : "text/plain"});
  if (recorded && !recorded->request.empty()) request = recorded_request(parse_json(recorded->request));
  for (const auto& [name, value] : headers) set_value(request.headers, name, value.render(fillings));
  return request;
}

}  // namespace faultdrill
