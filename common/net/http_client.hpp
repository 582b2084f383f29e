#pragma once

#include <functional>
#include <vector>

#include "common/net/http.hpp"
#include "common/net/stream.hpp"

namespace faultdrill {

struct HttpResult {
  enum class Failure : uint8_t { none, refused, cut, malformed, too_large };

  /// As much as arrived. The status is 0 if the head did not.
  HttpMessage response;
  Failure failure = Failure::none;

  [[nodiscard]] bool complete() const { return failure == Failure::none; }
  [[nodiscard]] std::string_view describe_failure() const;
};

/// Sends each request exactly once: it never retries and never follows a redirect.
class HttpClient {
 public:
  /// Sees the response as its body grows, and returns true to stop reading.
  using BodyWatcher = std::function<bool(const HttpMessage&)>;

  HttpClient(Loop& loop, Address address) : loop_(loop), address_(std::move(address)) {}

  /// Cancelling the task hangs up. Throws Error as Stream::connect does.
  Task<HttpResult> send(HttpMessage request, BodyWatcher watcher);
  Task<HttpResult> send(HttpMessage request) { return send(std::move(request), nullptr); }

 private:
  struct Idle {
    Stream stream;
    Time since;
  };

  Task<Stream> take_connection();

  Loop& loop_;
  Address address_;
  std::vector<Idle> idle_;
  size_t requests_ = 0;
};

}  // namespace faultdrill
