#pragma once

#include <vector>

#include "common/net/http.hpp"

namespace faultdrill::control {

/// Where the control API listens, and whom it answers.
struct Access {
  Address address;
  /// Empty if none is asked for.
  std::string token;
  /// Names in a Host header, beside loopback and the server's own address.
  std::vector<std::string> allowed_hosts;

  /// Throws Error if it would listen off loopback without a token.
  void require_safe() const;
  /// Each throws Rejection. `local_host` is the address at which the request arrived.
  void require_own_site(const HttpMessage& request, std::string_view local_host) const;
  void require_token(const HttpMessage& request) const;
};

}  // namespace faultdrill::control
