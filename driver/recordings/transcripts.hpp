#pragma once

#include <map>

#include "driver/recordings/collector.hpp"

namespace faultdrill::recordings {

/// Counts each of a model's calls once, although every request to it repeats the conversation so far; and tells
/// conversations apart where the log does not name them.
class Transcripts {
 public:
  /// A call that is streamed in parts.
  struct Partial {
    std::string id;
    std::string name;
    std::string arguments;
    Scope scope;
  };

  explicit Transcripts(Collector& calls) : calls_(calls) {}

  /// Gives whether the list holds a conversation so far. If so, it and the response that follows are one conversation.
  /// A list in the place of the last is more of the same.
  bool begin(const Json& list, std::optional<Place> place, const Scope& scope);
  void add(const Json& id, const Json& name, const Json& arguments, Scope scope);

  /// The call at that position in that stream. Its parts are added when the stream ends.
  Partial& partial(const std::string& stream, const Json& position, const Scope& scope);
  void end_stream(const std::string& stream);
  void end_streams();

  /// For the Responses API, whose requests name the last response in place of repeating it.
  void note_response(std::string_view id, const Scope& scope);
  /// 0 if it is not known.
  [[nodiscard]] uint64_t conversation_of_response(std::string_view id) const;

 private:
  struct Thread {
    std::optional<Place> place;
    /// Of the first thing that the user said.
    uint64_t opening = 0;
    /// What its request called it, or 0.
    uint64_t named = 0;
    uint64_t conversation = 0;
    std::optional<Time> time;
    /// How often each call has come in it.
    std::unordered_map<uint64_t, uint32_t> mentions;
  };
  struct Known {
    uint64_t conversation = 0;
    uint32_t times = 0;
  };

  uint64_t conversation_in(const Scope& scope);

  Collector& calls_;
  Thread thread_;
  uint64_t unnamed_ = 0;
  std::unordered_map<uint64_t, Known> known_;
  std::unordered_map<uint64_t, uint64_t> responses_;
  std::map<std::string, std::map<int64_t, Partial>> streams_;
};

}  // namespace faultdrill::recordings
