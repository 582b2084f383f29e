#include "driver/recordings/plain_request.hpp"

#include <nlohmann/json.hpp>

namespace faultdrill::recordings {
namespace {

/// As in `/api/v2`.
constexpr int kLongestBasePath = 3;

Json arguments_of(const HttpMessage& request, const Pairs& parameters) {
  Json arguments = parse_json(request.body);
  const bool is_form = arguments.is_discarded() && request.has_content_type("x-www-form-urlencoded");
  if (!arguments.is_object()) arguments = Json::object();
  for (const Pairs& pairs :
       {parse_form(is_form ? request.body : ""), parse_form(query_of(request.target)), parameters}) {
    for (const auto& [name, value] : pairs) arguments[name] = value;
  }
  return arguments;
}

std::optional<PlainCall> match_exactly(const HttpMessage& request, const std::vector<ToolOptions>& tools) {
  const ToolOptions* best = nullptr;
  Pairs parameters;
  for (const ToolOptions& tool : tools) {
    std::optional<Pairs> found = tool.called_on.match(request.method, request.target);
    if (!found || (best && best->called_on.specificity() >= tool.called_on.specificity())) continue;
    best = &tool;
    parameters = std::move(*found);
  }
  if (!best) return std::nullopt;
  Arguments arguments = read_arguments(arguments_of(request, parameters));
  const std::string whole = dump_json({{"method", request.method},
                                       {"target", request.target},
                                       {"type", request.header("Content-Type")},
                                       {"body", request.body}});
  arguments.text.append("\n").append(whole);
  return PlainCall{best, std::move(arguments)};
}

}  // namespace

std::optional<PlainCall> match_request(const HttpMessage& request, const std::vector<ToolOptions>& tools) {
  // It would break the request line.
  if (std::ranges::any_of(request.target, [](unsigned char letter) { return letter < ' '; })) return std::nullopt;
  HttpMessage shorter = request;
  replace_all(shorter.target, " ", "%20");
  for (int dropped = 0; dropped <= kLongestBasePath; ++dropped) {
    if (std::optional<PlainCall> call = match_exactly(shorter, tools)) return call;
    const size_t next = path_of(shorter.target).find('/', 1);
    if (next == std::string_view::npos) break;
    shorter.target.erase(0, next);
  }
  return std::nullopt;
}

}  // namespace faultdrill::recordings
