#include "driver/recordings/reader.hpp"

namespace faultdrill::recordings {
namespace {

uint64_t number_at(const Json& event, std::string_view name) {
  return parse_number<uint64_t>(json_text(json_at(event, name))).value_or(0);
}

/// `run` makes its arguments from the stack file and a token, and records only the token.
Json arguments_with_token(const ToolOptions& tool, const std::string& token) {
  if (!tool.has_own_arguments()) return nullptr;
  Random random = Random(0).derive(token);
  Tokens tokens(random);
  const bool is_number = parse_number<uint32_t>(token).has_value();
  (tool.uses("token") ? tokens.word : tool.uses("uuid") || !is_number ? tokens.uuid : tokens.number) = token;
  return tool.render_arguments(tokens);
}

void read_intent(const Json& event, Scope scope, Reader& reader, OpenIntents& open) {
  const std::string name = json_text(json_at(event, "tool"));
  const ToolOptions* tool = reader.calls.find_tool(name);
  Json arguments = json_at(event, "arguments");
  scope.conversation = number_at(event, "conversation");
  if (scope.conversation == 0) {
    const size_t lane = reader.lanes.take(scope.time.value_or(Time()), kForever);
    if (open.lane_of_intent.size() < kMostRecordedCalls) open.lane_of_intent[number_at(event, "id")] = lane;
    scope.conversation = key_of("lane", lane);
  }
  if (tool && !event.contains("recorded")) arguments = arguments_with_token(*tool, json_text(json_at(event, "token")));
  reader.calls.add(name, read_arguments(arguments), scope);
}

}  // namespace

bool read_history_event(const Json& object, const Scope& scope, Reader& reader) {
  if (json_at(object, "format") == scope.format) {
    reader.history.emplace();
    return true;
  }
  const Json& kind = json_at(object, "event");
  if (!reader.history || !kind.is_string()) return false;
  auto& [lane_of_intent, intent_of_call] = *reader.history;
  Scope timed = scope;
  const Time now(std::min<uint64_t>(number_at(object, "t"), kForever.count()));
  timed.time = now;
  if (kind == "intent" && json_at(object, "purpose") != "guard") {
    read_intent(object, timed, reader, *reader.history);
  } else if (kind == "call" && lane_of_intent.contains(number_at(object, "intent"))) {
    intent_of_call[number_at(object, "id")] = number_at(object, "intent");
  } else if (const auto call = intent_of_call.extract(number_at(object, "call"))) {
    if (const auto lane = lane_of_intent.extract(call.mapped())) reader.lanes.free(lane.mapped(), now);
  }
  return true;
}

}  // namespace faultdrill::recordings
