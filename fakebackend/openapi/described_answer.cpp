#include "fakebackend/openapi/described_answer.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/base/names.hpp"
#include "common/config/schema_example.hpp"
#include "common/config/schema_parts.hpp"
#include "fakebackend/openapi/bundle.hpp"

namespace faultdrill {
namespace {

/// Stands in a made value for a string that may be anything.
constexpr std::string_view kFreeText = "\x01";

/// The description's text stays text, braces and all.
Node literal_node(const Json& value) {
  if (value.is_null()) return {};
  Node node = scalar_node(value.is_structured() ? "" : json_text(value));
  replace_all(node.text, "{{", "\\{{");
  node.quoted = value.is_string();
  if (!value.is_structured()) return node;
  node.kind = value.is_array() ? Node::Kind::list : Node::Kind::map;
  for (const auto& [key, item] : value.items()) node.items.emplace_back(literal_node(item)).key = key;
  return node;
}

Json mark_if_free(std::string_view /*name*/, const Json& schema) {
  constexpr size_t kRoomForMarker = 64;
  const auto binds = [&](std::string_view keyword) { return schema.contains(keyword); };
  const Json& longest = json_member(schema, "maxLength");
  const bool is_free = schema["type"] == "string" && json_member(schema, "minLength") <= 1 &&
                       (longest.is_null() || longest >= kRoomForMarker) &&
                       std::ranges::none_of(name_list("format", "pattern", "example", "examples", "default"), binds);
  return is_free ? Json(kFreeText) : Json();
}

void collect_free_strings(Node& node, std::vector<Node*>& found) {
  if (node.text == kFreeText) found.push_back(&node);
  for (Node& item : node.items) collect_free_strings(item, found);
}

void fill_free_strings(Node& body, const std::vector<std::string>& parameters, bool marked) {
  for (Node& field : body.items) {
    if (field.text != kFreeText || parameters.empty()) continue;
    if (field.key == "id") field.text = "{{path." + parameters.back() + "}}";
    if (std::ranges::count(parameters, field.key) > 0) field.text = "{{path." + field.key + "}}";
    // A parameter may have a name that no placeholder can.
    if (sole_placeholder(field).empty()) field.text = kFreeText;
  }
  std::vector<Node*> free;
  collect_free_strings(body, free);
  for (Node* string : free) string->text = "example";
  if (!marked || free.size() < 2) return;
  free.front()->text = "{{start}}";
  free.back()->text = "{{end}}";
}

/// `holder` is a media type or a header.
std::optional<Node> value_for(const Json& holder, const Json& document) {
  if (holder.contains("example")) return literal_node(holder["example"]);
  const Json& examples = json_member(holder, "examples");
  const Json& first = dereferenced(json_member(examples, json_text(json_member(holder, kFirstExample))), document);
  if (first.contains("value")) return literal_node(first["value"]);
  for (const Json& each : examples) {
    if (const Json& example = dereferenced(each, document); example.contains("value"))
      return literal_node(example["value"]);
  }
  if (!holder.contains("schema")) return std::nullopt;
  const auto made = schema_example(holder["schema"], document, {.is_response = true, .leaf = mark_if_free});
  return made ? std::optional(literal_node(*made)) : std::nullopt;
}

/// JSON before anything else.
std::string preferred_type(const Json& content) {
  std::string best;
  const auto rank = [](const std::string& type) {
    return lower(type).starts_with("application/json") * 2 + contains(lower(type), "json") + contains(type, "*");
  };
  for (const auto& [type, media] : content.items()) {
    if (best.empty() || rank(type) > rank(best)) best = type;
  }
  return best;
}

void set_body(Answer& answer, const std::string& type, Node body) {
  const bool is_sse = contains(type, "event-stream");
  if (is_sse && !body.is_null() && !contains(body.text, "data:")) {
    answer.events = {EventTemplate::event(body, answer_placeholders())};
    return;
  }
  const bool is_json = contains(lower(type), "json") || contains(type, "*");
  // Many descriptions give a JSON example as a string.
  const bool is_spelled_out = parse_json(body.text).is_structured();
  answer.body = body.is_scalar() && (!is_json || is_spelled_out) ? Template::text(body) : Template::json(body);
  if (!contains(type, "*")) answer.headers.push_back({"Content-Type", Template::text(literal_node(type))});
}

}  // namespace

HealthyResponse healthy_response(const Json& operation) {
  // In the order of their keys: 200, 201, 2XX, default.
  for (const auto& [code, response] : json_member(operation, "responses").items()) {
    const int status = parse_number<int>(code).value_or(200);
    if ((code.starts_with('2') && is_success(status)) || code == "default") return {status, &response};
  }
  return {};
}

Answer described_answer(const Json& operation, const Json& document, const std::vector<std::string>& parameters,
                        bool marked) {
  const HealthyResponse healthy = healthy_response(operation);
  Answer answer{.status = healthy.status};
  if (!healthy.response) return answer;
  const Json& response = dereferenced(*healthy.response, document);
  for (const auto& [name, written] : json_member(response, "headers").items()) {
    const Json& header = dereferenced(written, document);
    std::optional<Node> value = json_member(header, "required") == true ? value_for(header, document) : std::nullopt;
    if (!value || !value->is_scalar() || name.find_first_of(": \r\n") != std::string::npos) continue;
    fill_free_strings(*value, {}, false);
    answer.headers.push_back({name, Template::text(*value)});
  }
  const Json& content = json_member(response, "content");
  const std::string type = preferred_type(content);
  if (std::optional<Node> body = value_for(json_member(content, type), document)) {
    fill_free_strings(*body, parameters, marked);
    set_body(answer, type, std::move(*body));
  }
  return answer;
}

}  // namespace faultdrill
