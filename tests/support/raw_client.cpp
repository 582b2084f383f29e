#include "tests/support/raw_client.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include "common/base/text.hpp"

namespace faultdrill::test {

RawClient::RawClient(uint16_t port) : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  refused_ =
      connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 && errno == ECONNREFUSED;
}

RawClient::~RawClient() { close(socket_); }

void RawClient::send(std::string_view bytes) const { ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL); }

RawClient::Received RawClient::receive(std::string_view until, Duration per_read) const {
  const timeval timeout{per_read / 1s, (per_read % 1s).count()};
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
  Received received;
  while (received.end == End::none && (until.empty() || !contains(received.bytes, until))) {
    std::array<char, 65536> buffer{};
    const ssize_t size = recv(socket_, buffer.data(), buffer.size(), 0);
    ++received.reads;
    if (size > 0) received.bytes.append(buffer.data(), size);
    if (size == 0) received.end = End::fin;
    if (size < 0) received.end = errno == ECONNRESET ? End::rst : End::timeout;
  }
  return received;
}

}  // namespace faultdrill::test
