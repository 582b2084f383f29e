#pragma once

#include <unordered_map>

#include "driver/recordings/recording.hpp"

namespace faultdrill::recordings {

/// A text as a number, for telling things apart without keeping them.
uint64_t key_of(std::string_view text, uint64_t within = 0);

struct Arguments {
  /// Why they cannot be sent.
  std::optional<Omission> flaw;
  uint64_t digest = 0;
  /// A line of JSON; and for a plain HTTP request, a second line that holds the request.
  std::string text;
  /// Where the text has gone, once it is spooled.
  Spool::Extent extent;
};
/// From an object, or from one written as a string.
Arguments read_arguments(const Json& recorded);

/// What a call's surroundings say about it.
struct Scope {
  std::string_view format;
  Place place;
  /// A key, or 0 if none is named.
  uint64_t conversation = 0;
  /// On the recording's own clock.
  std::optional<Time> time;
  /// Inside a list of messages, which may repeat an earlier list.
  bool in_transcript = false;
};

/// Gathers the calls that the formats find, and counts those that cannot be replayed.
class Collector {
 public:
  explicit Collector(const std::vector<ToolOptions>& tools) : tools_(tools) {}

  [[nodiscard]] const std::vector<ToolOptions>& tools() const { return tools_; }
  /// By its name, with or without a namespace. Null if the stack file has none.
  [[nodiscard]] const ToolOptions* find_tool(std::string_view name) const;

  /// Gives whether it was kept. `by_model` is for a model's decision, which may be seen again on the wire.
  bool add(std::string_view name, Arguments arguments, const Scope& scope, bool by_model = false);
  void leave_out(Omission reason, std::string_view name, Place place);
  void count_repeat() { ++recording_.info.repeats; }
  void spool(Arguments& arguments);

  Recording finish(double speed);

 private:
  struct Found {
    Recording::Call call;
    uint64_t conversation = 0;
    std::optional<Time> time;
    bool by_model = false;
  };

  void drop_decisions_seen_on_the_wire();
  void fill_in_times();

  const std::vector<ToolOptions>& tools_;
  Recording recording_;
  std::vector<Found> found_;
};

}  // namespace faultdrill::recordings
