#include "driver/recordings/reader.hpp"

#include "driver/recordings/envelope.hpp"

namespace faultdrill::recordings {
namespace {

struct Format {
  std::string_view name;
  bool (*read)(const Json&, const Scope&, Reader&);
};

constexpr auto kFormats = std::to_array<Format>({
    {"openai-chat", read_openai_chat},
    {"openai-responses", read_openai_responses},
    {"anthropic", read_anthropic},
    {"otlp", read_otlp_span},
    {"har", read_har_entry},
    {"json-rpc", read_json_rpc},
    {"faultdrill-history", read_history_event},
});

/// A request is read before its response, whatever their order in the file.
bool comes_first(std::string_view key) {
  return key == "messages" || key == "input" || key == "body" || key == "prompt" || contains(lower(key), "req");
}

bool may_hold_calls(std::string_view text) {
  return contains(text, "tool") || contains(text, "function_call") || contains(text, "\"role\"");
}

}  // namespace

size_t Lanes::take(Time start, Time end) {
  constexpr size_t kMostLanes = 1000;
  auto lane = std::ranges::find_if(busy_until_, [&](Time until) { return until <= start; });
  if (lane == busy_until_.end())
    lane = busy_until_.size() < kMostLanes ? busy_until_.emplace(lane) : busy_until_.begin();
  *lane = end;
  return lane - busy_until_.begin();
}

void Reader::read(const Piece& piece) {
  piece_ = &piece;
  const Scope scope{.time = piece.prefix.empty() ? std::nullopt : find_time(piece.prefix)};
  walk(piece.value, scope);
}

Scope Reader::at(const Json& part, Scope scope) const {
  scope.place = piece_->place_of(part).value_or(scope.place);
  return scope;
}

void Reader::walk(const Json& value, Scope scope) {
  if (value.is_object()) return walk_object(value, at(value, scope));
  if (value.is_string()) return walk_text(value.get_ref<const std::string&>(), scope);
  if (!value.is_array()) return;
  scope.in_transcript |= transcripts.begin(value, piece_->place_of(value), scope);
  for (const Json& item : value) walk(item, scope);
}

void Reader::walk_object(const Json& object, Scope scope) {
  read_envelope(object, scope);
  if (const Json& last = json_at(object, "previous_response_id"); last.is_string() && scope.conversation == 0)
    scope.conversation = transcripts.conversation_of_response(json_text(last));
  for (const auto& [name, read] : kFormats) {
    Scope claimed = scope;
    if (claimed.format.empty()) claimed.format = name;
    if (read(object, claimed, *this)) return;
  }
  // What people and tools said may quote anything.
  if (const Json& role = json_at(object, "role"); role == "user" || role == "system" || role == "tool") return;
  for (const bool first : {true, false}) {
    for (const auto& [key, member] : object.items()) {
      const bool is_prose = member.is_string() && (key == "content" || key == "text") &&
                            (object.contains("role") || object.contains("type"));
      if (comes_first(key) == first && !is_prose) walk(member, scope);
    }
  }
}

void Reader::walk_text(std::string_view text, const Scope& scope) {
  if (!contains(text, "{") || !may_hold_calls(text)) return;
  if (const Json whole = parse_json(text); !whole.is_discarded()) return walk(whole, scope);
  for (const std::string_view line : split(text, '\n')) {
    if (const size_t start = line.find('{'); start != std::string_view::npos)
      walk(parse_json(line.substr(start)), scope);
  }
}

Recording Reader::finish(double speed) {
  transcripts.end_streams();
  spans.finish();
  return calls.finish(speed);
}

std::string format_names() {
  std::vector<std::string> names;
  for (const Format& format : kFormats) names.emplace_back(format.name);
  return join(names, ", ");
}

}  // namespace faultdrill::recordings
