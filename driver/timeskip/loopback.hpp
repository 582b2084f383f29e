#pragma once

#include <netinet/in.h>

#include <array>
#include <cstring>

namespace faultdrill::timeskip {

/// Whether an IPv4 or IPv6 address, in network order, leads back to this machine. The unspecified one does.
inline bool is_loopback(int family, const void* address) {
  std::array<uint32_t, 4> words{};
  std::memcpy(words.data(), address, family == AF_INET ? 4 : 16);
  const auto is_local = [](uint32_t four) { return four == 0 || ntohl(four) >> 24 == 127; };
  if (family == AF_INET) return is_local(words[0]);
  if (words[0] != 0 || words[1] != 0) return false;
  return words[2] == 0 ? ntohl(words[3]) <= 1 : ntohl(words[2]) == 0xffff && is_local(words[3]);
}

}  // namespace faultdrill::timeskip
