// OpenAI's chat completions.
#include "driver/model/dialect.hpp"

namespace faultdrill::model {
namespace {

Request read_chat(const Json& body) {
  Request request = offer_of(body, "function.name");
  for (const Json& message : json_at(body, "messages")) {
    if (json_at(message, "role") == "assistant") continue;
    request.said.push_back({text_of(json_at(message, "content")), json_text(json_at(message, "tool_call_id"))});
  }
  return request;
}

Json message_of(const Answer& answer) {
  if (!answer.call) return {{"role", "assistant"}, {"content", kLastWords}};
  const Json function{{"name", answer.call->name}, {"arguments", dump_json(answer.call->arguments)}};
  const Json call{{"id", answer.call->id}, {"type", "function"}, {"function", function}};
  return {{"role", "assistant"}, {"content", nullptr}, {"tool_calls", Json::array({call})}};
}

Json envelope(const Answer& answer, std::string_view kind, Json choice) {
  choice["index"] = 0;
  return {{"id", "chatcmpl-" + answer.id},
          {"object", kind},
          {"created", 1},
          {"model", answer.model},
          {"choices", Json::array({choice})}};
}

Json ending(const Answer& answer, std::string_view kind, Json choice) {
  choice["finish_reason"] = answer.call ? "tool_calls" : "stop";
  Json whole = envelope(answer, kind, std::move(choice));
  whole["usage"] = {{"prompt_tokens", 1}, {"completion_tokens", 1}, {"total_tokens", 2}};
  return whole;
}

Json plain_chat(const Answer& answer) { return ending(answer, "chat.completion", {{"message", message_of(answer)}}); }

std::string streamed_chat(const Answer& answer) {
  constexpr std::string_view kChunk = "chat.completion.chunk";
  Json delta = message_of(answer);
  if (answer.call) delta["tool_calls"][0]["index"] = 0;
  return event_of(envelope(answer, kChunk, {{"delta", delta}, {"finish_reason", nullptr}})) +
         event_of(ending(answer, kChunk, {{"delta", Json::object()}})) + "data: [DONE]\n\n";
}

}  // namespace

const Dialect kChatCompletions{"/chat/completions", read_chat, plain_chat, streamed_chat};

}  // namespace faultdrill::model
