#pragma once

#include <openssl/types.h>

#include <memory>
#include <string>
#include <string_view>

#include "common/base/time.hpp"
#include "common/base/url.hpp"

namespace faultdrill {

/// One end of a TLS connection, as a change of bytes. It does no I/O, so its Stream still counts what is on the wire.
class Tls {
 public:
  enum class State : uint8_t { handshaking, open, closed, failed };

  /// With a certificate from the process's own authority.
  static Tls server(const std::string& host);
  /// Verifies the chain and the host name as of `now`. Throws Error if the address's CA file cannot be used.
  static Tls client(const Address& address, WallTime now);

  /// Takes bytes from the wire, and appends what they held.
  void receive(std::string_view bytes, std::string& plain);
  void send(std::string_view plain);
  /// Tells the peer that nothing more will come.
  void close();
  /// What is to go on the wire.
  std::string take_output();

  [[nodiscard]] State state() const { return state_; }
  /// Why it failed, and the likely fix.
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  explicit Tls(SSL_CTX* context);
  void fail();

  std::shared_ptr<SSL> session_;
  State state_ = State::handshaking;
  std::string problem_;
};

/// Throws Error unless the file holds certificates in PEM.
void require_ca_file(const std::string& path);

}  // namespace faultdrill
