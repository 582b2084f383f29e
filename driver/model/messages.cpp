// Anthropic's messages.
#include "driver/model/dialect.hpp"

namespace faultdrill::model {
namespace {

Said read_block(const Json& block) {
  if (json_at(block, "type") != "tool_result") return {json_text(block.is_string() ? block : json_at(block, "text"))};
  return {text_of(json_at(block, "content")), json_text(json_at(block, "tool_use_id")),
          json_at(block, "is_error") == true};
}

Request read_messages(const Json& body) {
  Request request = offer_of(body, "name");
  request.keeps_tools = json_at(body, "thread.type") == "continue" && !body.contains("tools");
  for (const Json& message : json_at(body, "messages")) {
    if (json_at(message, "role") == "assistant") continue;
    // A string iterates as one block.
    for (const Json& block : json_at(message, "content")) request.said.push_back(read_block(block));
  }
  return request;
}

Json block_of(const Answer& answer) {
  if (!answer.call) return {{"type", "text"}, {"text", kLastWords}};
  return {
      {"type", "tool_use"}, {"id", answer.call->id}, {"name", answer.call->name}, {"input", answer.call->arguments}};
}

Json plain_messages(const Answer& answer) {
  return {{"id", "msg_" + answer.id},
          {"type", "message"},
          {"role", "assistant"},
          {"model", answer.model},
          {"content", Json::array({block_of(answer)})},
          {"stop_reason", answer.call ? "tool_use" : "end_turn"},
          {"stop_sequence", nullptr},
          {"usage", {{"input_tokens", 1}, {"output_tokens", 1}}}};
}

std::string streamed_messages(const Answer& answer) {
  Json message = plain_messages(answer);
  const Json stop{{"stop_reason", std::exchange(message["stop_reason"], nullptr)}, {"stop_sequence", nullptr}};
  message["content"].clear();
  Json block = block_of(answer);
  block[answer.call ? "input" : "text"].clear();
  const Json delta = answer.call
                         ? Json{{"type", "input_json_delta"}, {"partial_json", dump_json(answer.call->arguments)}}
                         : Json{{"type", "text_delta"}, {"text", kLastWords}};
  return event_of({{"type", "message_start"}, {"message", message}}) +
         event_of({{"type", "content_block_start"}, {"index", 0}, {"content_block", block}}) +
         event_of({{"type", "content_block_delta"}, {"index", 0}, {"delta", delta}}) +
         event_of({{"type", "content_block_stop"}, {"index", 0}}) +
         event_of({{"type", "message_delta"}, {"delta", stop}, {"usage", message["usage"]}}) +
         event_of({{"type", "message_stop"}});
}

}  // namespace

const Dialect kMessages{"/messages", read_messages, plain_messages, streamed_messages};

}  // namespace faultdrill::model
