#pragma once

#include "common/history/recorder.hpp"
#include "common/net/http_server.hpp"
#include "common/net/waiting.hpp"
#include "fakebackend/faults/step.hpp"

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

  Delivery(const Context& context, HttpExchange& exchange, Id request, bool replayed);
  ~Delivery();
  Delivery(const Delivery&) = delete;
  Delivery& operator=(const Delivery&) = delete;

  void send(const HttpMessage& response);
  Task<> send(HttpMessage response, const Step& step, Duration delay);

 private:
  /// Resets the connection if it is released first.
  Task<> drip(std::string_view bytes, Duration duration);
  Task<> drop(Drop how, size_t missing_bytes);
  void reset();

  const Context& context_;
  HttpExchange& exchange_;
  ResponseEnded ended_;
  std::optional<Time> head_sent_;
  std::optional<Ending> ending_;
};

}  // namespace faultdrill
