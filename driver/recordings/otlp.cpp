#include "driver/recordings/reader.hpp"

namespace faultdrill::recordings {
namespace {

Json plain_value(const Json& value);

Json plain_map(const Json& pairs) {
  Json map = Json::object();
  for (const Json& pair : pairs) map[json_text(json_at(pair, "key"))] = plain_value(json_at(pair, "value"));
  return map;
}

/// An AnyValue as the JSON that it stands for.
Json plain_value(const Json& value) {
  if (!value.is_object() || value.empty()) return nullptr;
  const Json& inner = value.front();
  if (value.contains("kvlistValue")) return plain_map(json_at(inner, "values"));
  if (const auto number = value.contains("intValue") ? parse_number<int64_t>(json_text(inner)) : std::nullopt)
    return *number;
  if (!value.contains("arrayValue")) return inner;
  Json list = Json::array();
  for (const Json& item : json_at(inner, "values")) list.push_back(plain_value(item));
  return list;
}

Time time_of(const Json& nanoseconds) {
  return from_seconds(parse_number<double>(json_text(nanoseconds)).value_or(0) / 1e9);
}

uint64_t key_or_none(const Json& id, uint64_t within = 0) {
  const std::string text = json_text(id);
  return text.empty() ? 0 : key_of(text, within);
}

/// The rest of `execute_tool pay`, or nothing.
std::optional<std::string> after(std::string_view operation, const std::string& name) {
  if (!name.starts_with(operation)) return std::nullopt;
  return std::string(trim(std::string_view(name).substr(operation.size())));
}

}  // namespace

bool read_otlp_span(const Json& object, const Scope& scope, Reader& reader) {
  if (!object.contains("startTimeUnixNano") && !(object.contains("spanId") && json_at(object, "attributes").is_array()))
    return false;
  Json attributes = plain_map(json_at(object, "attributes"));
  const std::string name = json_text(json_at(object, "name"));
  const bool is_mcp = attributes["mcp.method.name"] == "tools/call" || after("tools/call", name);
  if (!is_mcp && attributes["gen_ai.operation.name"] != "execute_tool" && !after("execute_tool", name)) return true;

  const Json& kind = json_at(object, "kind");
  const bool is_server = kind == 2 || kind == "SPAN_KIND_SERVER";
  const bool is_client = is_mcp || kind == 3 || kind == "SPAN_KIND_CLIENT";
  Spans::Span span;
  span.name = json_text(attributes["gen_ai.tool.name"]);
  if (span.name.empty()) span.name = after("tools/call", name).value_or(after("execute_tool", name).value_or(""));
  span.layer = is_server ? Spans::Layer::server : is_client ? Spans::Layer::client : Spans::Layer::tool;
  span.trace = key_or_none(json_at(object, "traceId"));
  span.id = key_or_none(json_at(object, "spanId"), span.trace);
  span.parent = key_or_none(json_at(object, "parentSpanId"), span.trace);
  span.call_id = key_or_none(attributes["gen_ai.tool.call.id"]);
  span.session = key_or_none(attributes["mcp.session.id"]);
  span.request_id = key_or_none(attributes["jsonrpc.request.id"], 1);
  span.start = time_of(json_at(object, "startTimeUnixNano"));
  span.end = std::max(span.start, time_of(json_at(object, "endTimeUnixNano")));
  span.arguments = read_arguments(attributes["gen_ai.tool.call.arguments"]);
  span.scope = scope;
  if (object.contains("startTimeUnixNano")) span.scope.time = span.start;
  for (const char* label : {"mcp.session.id", "session.id", "gen_ai.conversation.id"}) {
    if (const uint64_t conversation = key_or_none(attributes[label])) span.scope.conversation = conversation;
  }
  reader.spans.add(std::move(span));
  return true;
}

}  // namespace faultdrill::recordings
