#include "driver/recordings/transcripts.hpp"

#include <nlohmann/json.hpp>

namespace faultdrill::recordings {
namespace {

/// Vendors' ids are longer than this and never recur. `call_1` recurs in other conversations, and even in its own.
constexpr size_t kShortestUniqueId = 24;
/// Past this, only calls that are kept are remembered, so a repeat of one that was left out counts again.
constexpr size_t kMostRemembered = 4 * kMostRecordedCalls;
constexpr size_t kMostOpenStreams = 1000;

bool is_not_the_models(const Json& item) {
  const Json& role = json_at(item, "role");
  return (role.is_string() && role != "assistant") || json_at(item, "type") == "function_call_output";
}

/// The text alone, since clients move cache marks and change a string into a block from one request to the next.
uint64_t opening_of(const Json& list) {
  const auto first =
      std::find_if(list.begin(), list.end(), [](const Json& item) { return json_at(item, "role") == "user"; });
  if (first == list.end()) return 0;
  const Json& content = json_at(*first, "content");
  return key_of(json_text(content.is_array() ? json_at(content, "0.text") : content));
}

}  // namespace

bool Transcripts::begin(const Json& list, std::optional<Place> place, const Scope& scope) {
  if (place && place == thread_.place) return true;
  if (std::none_of(list.begin(), list.end(), is_not_the_models)) return false;
  thread_ = {
      .place = place, .opening = opening_of(list), .named = scope.conversation, .conversation = scope.conversation};
  return true;
}

uint64_t Transcripts::conversation_in(const Scope& scope) {
  if (scope.conversation != 0) return scope.conversation;
  if (thread_.conversation == 0) thread_.conversation = ++unnamed_;
  return thread_.conversation;
}

void Transcripts::add(const Json& id, const Json& name, const Json& arguments, Scope scope) {
  Arguments read = read_arguments(arguments);
  const bool is_unique = json_text(id).size() >= kShortestUniqueId;
  const uint64_t named = scope.conversation != 0 ? scope.conversation : thread_.named;
  const uint64_t within = named != 0 || is_unique ? named : thread_.opening;
  const uint64_t key = key_of(json_text(id), key_of(json_text(name), within ^ read.digest));
  if (thread_.mentions.size() >= kMostRemembered) thread_.mentions.clear();
  const uint32_t mention = ++thread_.mentions[key];

  // What a model has just answered is new, even if another conversation began in the same way.
  const auto known = known_.find(key);
  if (known != known_.end() && (is_unique || (scope.in_transcript && mention <= known->second.times))) {
    thread_.conversation = known->second.conversation;
    return calls_.count_repeat();
  }
  // The order of a transcript outranks its clocks.
  if (scope.in_transcript && scope.time && scope.conversation == 0)
    scope.time = thread_.time = std::max(scope.time, thread_.time);
  scope.conversation = conversation_in(scope);
  const bool is_kept = calls_.add(json_text(name), std::move(read), scope, true);
  if (is_kept || known_.size() < kMostRemembered)
    known_[key] = {scope.conversation, std::max(mention, known == known_.end() ? 0 : known->second.times)};
}

Transcripts::Partial& Transcripts::partial(const std::string& stream, const Json& position, const Scope& scope) {
  if (streams_.size() >= kMostOpenStreams && !streams_.contains(stream)) end_streams();
  const int64_t index = position.is_number_integer() ? position.get<int64_t>() : 0;
  return streams_[stream].try_emplace(index, Partial{.scope = scope}).first->second;
}

void Transcripts::end_stream(const std::string& stream) {
  const auto ended = streams_.extract(stream);
  if (!ended) return;
  for (const auto& [position, call] : ended.mapped()) {
    // The input of a vendor's built-in tool is streamed too, and has no name here.
    if (!call.name.empty() || !call.id.empty()) add(call.id, call.name, call.arguments, call.scope);
  }
}

void Transcripts::end_streams() {
  while (!streams_.empty()) end_stream(streams_.begin()->first);
}

void Transcripts::note_response(std::string_view id, const Scope& scope) {
  if (responses_.size() < kMostRemembered) responses_[key_of(id)] = conversation_in(scope);
}

uint64_t Transcripts::conversation_of_response(std::string_view id) const {
  const auto found = responses_.find(key_of(id));
  return found == responses_.end() ? 0 : found->second;
}

}  // namespace faultdrill::recordings
