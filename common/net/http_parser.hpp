#pragma once

#include <memory>

#include "common/net/http.hpp"
#include "common/net/stream.hpp"

namespace faultdrill {

/// Reads HTTP/1.x messages from a stream, one after another. Chunked bodies come out joined.
class HttpParser {
 public:
  enum class Expect : uint8_t { request, response, response_to_head };
  enum class Progress : uint8_t { in_head, in_body, complete, malformed, head_too_large, body_too_large };

  explicit HttpParser(Expect expect);
  ~HttpParser();

  /// Consumes what it can of the stream's input.
  Progress read(Stream& stream);
  /// Readies it for the next message.
  void restart();

  HttpMessage& message() { return message_; }
  [[nodiscard]] bool keeps_alive() const;
  /// Whether the request is of HTTP/1.1, whose senders can read a body in chunks.
  [[nodiscard]] bool takes_chunks() const;

 private:
  struct Beast;
  HttpMessage message_;
  std::unique_ptr<Beast> beast_;
};

}  // namespace faultdrill
