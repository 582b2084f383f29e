#include "driver/recordings/reader.hpp"

namespace faultdrill::recordings {

bool read_openai_responses(const Json& object, const Scope& scope, Reader& reader) {
  const std::string type = json_text(json_at(object, "type"));
  if (type == "function_call" || type == "mcp_call") {
    reader.transcripts.add(json_at(object, object.contains("call_id") ? "call_id" : "id"), json_at(object, "name"),
                           json_at(object, "arguments"), scope);
    return true;
  }
  if (json_at(object, "output").is_array() && json_at(object, "id").is_string())
    reader.transcripts.note_response(json_text(object["id"]), scope);
  // Of a stream's events, only these two hold whole calls.
  if (type == "response.output_item.done") {
    reader.streams_items = true;
    return false;
  }
  if (type == "response.completed") return reader.streams_items;
  return type.starts_with("response.") || type == "function_call_output";
}

}  // namespace faultdrill::recordings
