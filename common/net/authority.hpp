#pragma once

#include <openssl/types.h>

#include <filesystem>
#include <string>

#include "common/base/url.hpp"

// The certificate authority that this process makes for itself on first use. Its keys stay in memory, and its files
// go when the process ends.
namespace faultdrill {

/// Its certificate, in PEM.
std::filesystem::path own_ca_file();
/// Has the context serve with a new key, certified for that host, localhost and the loopback addresses.
void certify(SSL_CTX& context, const std::string& host);
/// The environment variables that make common runtimes and libraries trust it, beside the system's roots.
Pairs trust_variables();

}  // namespace faultdrill
