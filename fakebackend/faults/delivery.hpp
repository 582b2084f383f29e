#pragma once

#include "common/history/recorder.hpp"
#include "common/net/http_server.hpp"
#include "common/net/waiting.hpp"
#include "fakebackend/faults/step.hpp"
#include "fakebackend/reply.hpp"

namespace faultdrill {

/// Puts one response on the wire as a step says. However it ends, even by cancellation, it records how.
class Delivery {
 public:
  struct Context {
    Loop& loop;
    Recorder& recorder;
    /// Ends every wait: a delay is over, and a drip or a hang is reset.
    Signal& release;
  };

  Delivery(const Context& context, HttpExchange& exchange, Id request);
  ~Delivery();
  Delivery(const Delivery&) = delete;
  Delivery& operator=(const Delivery&) = delete;

  /// For a reply that does not stream.
  void send(const BackendReply& reply);
  Task<> send(BackendReply reply, const Step& step, Duration delay);

 private:
  /// Each sends the body as far as the step's drop, if it has one.
  Task<> send_body(std::string_view body, const Step& step);
  Task<> send_stream(const HttpMessage& response, Feed& feed, const Step& step);
  /// Leaves the reply with a feed only if a stream is to be sent, and frames it.
  void prepare_stream(BackendReply& reply);
  /// Until `most` have been sent in all, or only `kept_back` are left of the whole stream.
  Task<> send_events(const HttpMessage& response, Feed& feed, const Step& step, size_t most, size_t kept_back);
  /// Resets the connection if it is released first.
  Task<> drip(std::string_view bytes, Duration duration);
  Task<> drop(Drop how, size_t missing_bytes);
  void reset();

  const Context& context_;
  HttpExchange& exchange_;
  ResponseEnded ended_;
  std::optional<Time> head_sent_;
  std::optional<Ending> ending_;
  bool is_streaming_ = false;
  size_t events_sent_ = 0;
};

}  // namespace faultdrill
