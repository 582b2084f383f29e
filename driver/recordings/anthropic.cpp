#include "driver/recordings/reader.hpp"

namespace faultdrill::recordings {
namespace {

bool is_tool_use(const Json& block) {
  const Json& type = json_at(block, "type");
  return type == "tool_use" || type == "mcp_tool_use";
}

}  // namespace

bool read_anthropic(const Json& object, const Scope& scope, Reader& reader) {
  Transcripts& transcripts = reader.transcripts;
  if (is_tool_use(object)) {
    transcripts.add(json_at(object, "id"), json_at(object, "name"), json_at(object, "input"), scope);
    return true;
  }
  const std::string type = json_text(json_at(object, "type"));
  if (!type.starts_with("content_block_")) return type.ends_with("tool_result");

  // Streamed events do not name their message.
  const std::string stream = std::to_string(scope.conversation);
  if (const Json& block = json_at(object, "content_block"); is_tool_use(block)) {
    Transcripts::Partial& call = transcripts.partial(stream, json_at(object, "index"), scope);
    call.id = json_text(json_at(block, "id"));
    call.name = json_text(json_at(block, "name"));
    if (const Json& input = json_at(block, "input"); !input.empty()) call.arguments = json_text(input);
  } else if (const Json& part = json_at(object, "delta.partial_json"); part.is_string()) {
    std::string& arguments = transcripts.partial(stream, json_at(object, "index"), scope).arguments;
    if (arguments.size() < kLongestText) arguments += json_text(part);
  } else if (type == "content_block_stop") {
    transcripts.end_stream(stream);
  }
  return true;
}

}  // namespace faultdrill::recordings
