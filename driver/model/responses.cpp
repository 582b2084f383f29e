// OpenAI's Responses.
#include "driver/model/dialect.hpp"

namespace faultdrill::model {
namespace {

Request read_responses(const Json& body) {
  Request request = offer_of(body, "name");
  // A string iterates as one item.
  for (const Json& item : json_at(body, "input")) {
    if (json_at(item, "type") == "function_call_output") {
      request.said.push_back({text_of(json_at(item, "output")), json_text(json_at(item, "call_id"))});
    } else if (json_at(item, "role") != "assistant") {
      request.said.push_back({text_of(item.is_string() ? item : json_at(item, "content"))});
    }
  }
  return request;
}

Json text_part(std::string_view text) {
  return {{"type", "output_text"}, {"text", text}, {"annotations", Json::array()}};
}

Json item_of(const Answer& answer) {
  if (!answer.call) {
    return {{"type", "message"},
            {"id", "msg_" + answer.id},
            {"status", "completed"},
            {"role", "assistant"},
            {"content", Json::array({text_part(kLastWords)})}};
  }
  return {{"type", "function_call"},    {"id", "fc_" + answer.id},   {"status", "completed"},
          {"call_id", answer.call->id}, {"name", answer.call->name}, {"arguments", dump_json(answer.call->arguments)}};
}

Json plain_responses(const Answer& answer) {
  const Json usage{{"input_tokens", 1},
                   {"output_tokens", 1},
                   {"total_tokens", 2},
                   {"input_tokens_details", {{"cached_tokens", 0}}},
                   {"output_tokens_details", {{"reasoning_tokens", 0}}}};
  return {{"id", "resp_" + answer.id},
          {"object", "response"},
          {"created_at", 1},
          {"model", answer.model},
          {"status", "completed"},
          {"output", Json::array({item_of(answer)})},
          {"usage", usage}};
}

/// The events between an item's start and its end.
std::vector<Json> filling_of(const Answer& answer) {
  if (answer.call) {
    const std::string arguments = dump_json(answer.call->arguments);
    return {{{"type", "response.function_call_arguments.delta"}, {"delta", arguments}},
            {{"type", "response.function_call_arguments.done"}, {"arguments", arguments}}};
  }
  return {{{"type", "response.content_part.added"}, {"content_index", 0}, {"part", text_part("")}},
          {{"type", "response.output_text.delta"}, {"content_index", 0}, {"delta", kLastWords}},
          {{"type", "response.output_text.done"}, {"content_index", 0}, {"text", kLastWords}},
          {{"type", "response.content_part.done"}, {"content_index", 0}, {"part", text_part(kLastWords)}}};
}

/// A response or an item as it is before its content.
Json begun(Json whole, const char* content) {
  whole[content].clear();
  whole["status"] = "in_progress";
  return whole;
}

std::string streamed_responses(const Answer& answer) {
  std::string events;
  auto add = [&events, number = 0](Json event) mutable {
    event["sequence_number"] = number++;
    events += event_of(event);
  };
  const Json item = item_of(answer);
  add({{"type", "response.created"}, {"response", begun(plain_responses(answer), "output")}});
  add({{"type", "response.output_item.added"},
       {"output_index", 0},
       {"item", begun(item, answer.call ? "arguments" : "content")}});
  for (Json& event : filling_of(answer)) {
    event.update({{"output_index", 0}, {"item_id", item["id"]}});
    add(event);
  }
  add({{"type", "response.output_item.done"}, {"output_index", 0}, {"item", item}});
  add({{"type", "response.completed"}, {"response", plain_responses(answer)}});
  return events;
}

}  // namespace

const Dialect kResponses{"/responses", read_responses, plain_responses, streamed_responses};

}  // namespace faultdrill::model
