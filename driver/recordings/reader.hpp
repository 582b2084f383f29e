#pragma once

#include "driver/recordings/piece_builder.hpp"
#include "driver/recordings/spans.hpp"
#include "driver/recordings/transcripts.hpp"

namespace faultdrill::recordings {

/// Gives conversations to calls that have none, so that calls overlap only if they did.
class Lanes {
 public:
  /// The first lane that is free at `start`, which is then busy until `end`.
  size_t take(Time start, Time end);
  void free(size_t lane, Time now) { busy_until_[lane] = now; }

 private:
  std::vector<Time> busy_until_;
};

/// In a history, by id.
struct OpenIntents {
  std::map<uint64_t, size_t> lane_of_intent;
  std::map<uint64_t, uint64_t> intent_of_call;
};

/// Goes down through envelopes until a format knows an object. Its public members are what the formats share.
class Reader {
 public:
  explicit Reader(const std::vector<ToolOptions>& tools) : calls(tools) {}

  void read(const Piece& piece);
  /// Also JSON, or server-sent events, inside a string.
  void walk(const Json& value, Scope scope);
  /// The scope, with the place of that part of the piece.
  [[nodiscard]] Scope at(const Json& part, Scope scope) const;
  Recording finish(double speed);

  Collector calls;
  Transcripts transcripts{calls};
  Spans spans{calls};
  Lanes lanes;
  /// Set once a history's first line has been read.
  std::optional<OpenIntents> history;
  /// Whether the Responses API's items have come one by one, so that a whole response only repeats them.
  bool streams_items = false;

 private:
  void walk_object(const Json& object, Scope scope);
  void walk_text(std::string_view text, const Scope& scope);

  const Piece* piece_ = nullptr;
};

// A format gives whether the object is its own, and if so has taken any calls from it.
bool read_anthropic(const Json& object, const Scope& scope, Reader& reader);
bool read_har_entry(const Json& object, const Scope& scope, Reader& reader);
bool read_history_event(const Json& object, const Scope& scope, Reader& reader);
bool read_json_rpc(const Json& object, const Scope& scope, Reader& reader);
bool read_openai_chat(const Json& object, const Scope& scope, Reader& reader);
bool read_openai_responses(const Json& object, const Scope& scope, Reader& reader);
bool read_otlp_span(const Json& object, const Scope& scope, Reader& reader);

std::string format_names();

}  // namespace faultdrill::recordings
