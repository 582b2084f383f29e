#pragma once

#include <deque>
#include <memory>

#include "common/net/http.hpp"
#include "common/net/waiting.hpp"

namespace faultdrill {

/// The body of an answer that streams: the events that are there and have not been sent yet.
struct Feed {
  enum class State : uint8_t { open, whole, broken };

  explicit Feed(Loop& loop) : changed(loop) {}

  std::deque<std::string> events;
  State state = State::open;
  Duration interval{};
  /// How many events go before a fault that does not say.
  size_t middle = 1;
  Signal changed;
};

/// What the service answers, before any fault on the wire.
struct BackendReply {
  HttpMessage response;
  /// The stored answer to an idempotency key.
  bool replayed = false;
  /// Set if the body is still coming from an upstream.
  std::shared_ptr<Feed> feed;
};

}  // namespace faultdrill
