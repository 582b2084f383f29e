#pragma once

#include <functional>
#include <memory>

#include "common/base/descriptor.hpp"
#include "common/net/stream.hpp"

namespace faultdrill {

class Listener {
 public:
  /// Port 0 takes a free one. Throws Error if the address cannot be had.
  Listener(Loop& loop, Address address, std::function<void(Stream)> on_connection);
  ~Listener();
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  /// As a client needs it: with the port, and for TLS with the CA.
  [[nodiscard]] const Address& address() const;
  /// While it refuses, the port stays bound, so that nothing else takes it.
  void refuse(bool refusing);

 private:
  struct Core;
  std::shared_ptr<Core> core_;
};

/// A loopback port for a program that binds it itself. It lies below the range that the kernel hands out, and no
/// other PortClaim on this machine holds it.
class PortClaim {
 public:
  PortClaim();

  [[nodiscard]] uint16_t port() const { return port_; }

 private:
  uint16_t port_ = 0;
  Descriptor lock_;
};

}  // namespace faultdrill
