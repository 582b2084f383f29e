#include "driver/recordings/reader.hpp"

namespace faultdrill::recordings {
namespace {

void read_chunk(const Json& chunk, const Scope& scope, Transcripts& transcripts) {
  for (const Json& choice : json_at(chunk, "choices")) {
    const std::string stream = json_text(json_at(chunk, "id")) + " " + json_text(json_at(choice, "index"));
    for (const Json& part : json_at(choice, "delta.tool_calls")) {
      const std::string id = json_text(json_at(part, "id"));
      // Some servers give each call the same index, or never say that the stream has ended.
      const std::string earlier_id = transcripts.partial(stream, json_at(part, "index"), scope).id;
      if (!id.empty() && !earlier_id.empty() && id != earlier_id) transcripts.end_stream(stream);
      Transcripts::Partial& call = transcripts.partial(stream, json_at(part, "index"), scope);
      if (call.id.empty()) call.id = id;
      if (call.name.empty()) call.name = json_text(json_at(part, "function.name"));
      if (call.arguments.size() < kLongestText) call.arguments += json_text(json_at(part, "function.arguments"));
    }
    if (!json_text(json_at(choice, "finish_reason")).empty()) transcripts.end_stream(stream);
  }
}

}  // namespace

bool read_openai_chat(const Json& object, const Scope& scope, Reader& reader) {
  if (json_at(object, "choices.0.delta").is_object()) {
    read_chunk(object, scope, reader.transcripts);
    return true;
  }
  const auto add = [&](const Json& call) {
    const Json& function = call.contains("function") ? call["function"] : call;
    // LangChain's messages say `args`.
    reader.transcripts.add(json_at(call, "id"), json_at(function, "name"),
                           json_at(function, function.contains("args") ? "args" : "arguments"), reader.at(call, scope));
  };
  const Json& calls = json_at(object, "tool_calls");
  if (calls.is_array() && !calls.empty()) {
    std::for_each(calls.begin(), calls.end(), add);
    return true;
  }
  // The API's older form.
  const Json& lone_call = json_at(object, "function_call");
  if (!lone_call.contains("arguments")) return false;
  add(lone_call);
  return true;
}

}  // namespace faultdrill::recordings
