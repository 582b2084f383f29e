#pragma once

#include <deque>
#include <map>

#include "driver/recordings/collector.hpp"

namespace faultdrill::recordings {

/// One call may leave a span in the agent, one in its MCP client and one in the server, in any order in the file.
class Spans {
 public:
  enum class Layer : uint8_t { tool, client, server };

  /// Ids are keys, and 0 where the span has none.
  struct Span {
    std::string name;
    Layer layer{};
    uint64_t trace = 0;
    uint64_t id = 0;
    uint64_t parent = 0;
    uint64_t call_id = 0;
    uint64_t session = 0;
    uint64_t request_id = 0;
    Time start{};
    Time end{};
    Arguments arguments;
    Scope scope;
  };

  explicit Spans(Collector& calls) : calls_(calls) {}

  void add(Span span);
  /// Gives each call to the collector, once.
  void finish();

 private:
  /// The outermost span of a call, which takes from the others what it lacks.
  struct Call {
    Span* span;
    Layer innermost;
  };

  Call* find_call(const Span& span);
  Call* find_in_trace(const Span& span);

  Collector& calls_;
  std::deque<Span> spans_;
  std::deque<Call> merged_;
  std::unordered_map<uint64_t, Call*> by_span_;
  std::unordered_multimap<uint64_t, Call*> by_request_;
  std::multimap<std::pair<uint64_t, Time>, Call*> by_start_;
};

}  // namespace faultdrill::recordings
