#pragma once

#include <cstdint>
#include <string>

#include "common/base/time.hpp"

namespace faultdrill::test {

/// A blocking TCP socket on loopback, to see faults as the kernel reports them.
class RawClient {
 public:
  enum class End : uint8_t { none, fin, rst, timeout };
  struct Received {
    std::string bytes;
    End end{};
    int reads = 0;
  };

  explicit RawClient(uint16_t port);
  ~RawClient();
  RawClient(const RawClient&) = delete;
  RawClient& operator=(const RawClient&) = delete;

  [[nodiscard]] bool refused() const { return refused_; }
  void send(std::string_view bytes) const;
  /// Reads until the connection ends, `until` has come, or one read has waited `per_read`.
  [[nodiscard]] Received receive(std::string_view until = {}, Duration per_read = 30s) const;

 private:
  int socket_;
  bool refused_;
};

}  // namespace faultdrill::test
