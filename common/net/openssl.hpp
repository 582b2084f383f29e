#pragma once

#include <openssl/err.h>

#include <memory>
#include <string>

#include "common/base/error.hpp"

// For the files of this folder that call OpenSSL.
namespace faultdrill {

template <typename Object, auto kFree>
using Owned = std::unique_ptr<Object, std::integral_constant<decltype(kFree), kFree>>;

/// Why this thread's last call failed. It clears the error.
inline std::string openssl_reason() {
  const char* reason = ERR_reason_error_string(ERR_get_error());
  ERR_clear_error();
  return reason ? reason : "unknown error";
}

inline void require_openssl(bool succeeded) {
  if (!succeeded) throw Error("cannot set up TLS: " + openssl_reason());
}

}  // namespace faultdrill
