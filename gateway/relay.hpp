#pragma once

#include "common/net/http_server.hpp"

namespace faultdrill::gateway {

/// Passes a response on to the caller in chunks, as it grows.
class Relay {
 public:
  explicit Relay(HttpExchange& exchange) : exchange_(exchange) {}

  void pass_on(const HttpMessage& so_far);
  [[nodiscard]] bool has_begun() const { return has_begun_; }
  /// A response that is not whole ends with the connection, so that the caller can tell.
  void finish(bool is_whole);

 private:
  HttpExchange& exchange_;
  bool has_begun_ = false;
  size_t sent_ = 0;
};

}  // namespace faultdrill::gateway
