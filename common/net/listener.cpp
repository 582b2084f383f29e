#include "common/net/listener.hpp"

#include <fmt/format.h>
#include <poll.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <random>

#include "common/net/asio_address.hpp"
#include "common/net/authority.hpp"

namespace faultdrill {
namespace {

namespace asio = boost::asio;
using Tcp = asio::ip::tcp;
using ErrorCode = boost::system::error_code;

/// A bound socket, or none.
template <typename Endpoint>
Descriptor try_bind(const Endpoint& endpoint) {
  Descriptor bound(socket(endpoint.protocol().family(), SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (bound.get() < 0 && errno == EMFILE) throw Error(describe_descriptor_shortage());
  return bind(bound.get(), endpoint.data(), endpoint.size()) == 0 ? std::move(bound) : Descriptor();
}

}  // namespace

struct Listener::Core : std::enable_shared_from_this<Core> {
  Core(Loop& owner, Address where, std::function<void(Stream)> callback)
      : loop(owner), address(std::move(where)), on_connection(std::move(callback)), acceptor(owner.io()) {}

  void bind(bool listening) {
    close();
    const Tcp::endpoint endpoint = resolve(loop, address).front();
    try {
      acceptor.open(endpoint.protocol());
      acceptor.set_option(Tcp::acceptor::reuse_address(true));
      acceptor.bind(endpoint);
      if (listening) acceptor.listen();
    } catch (const boost::system::system_error& error) {
      throw Error(fmt::format("cannot listen on {}: {}", printable(address.authority()), error.code().message()));
    }
    address.port = acceptor.local_endpoint().port();
    if (listening) accept_next();
  }

  void accept_next() {
    acceptor.async_accept([self = shared_from_this(), made_in = generation](const ErrorCode& error, Tcp::socket peer) {
      if (made_in != self->generation) return;
      if (error) {
        // The connection waits in the queue.
        self->retry = self->loop.at(self->loop.now() + 50ms, [core = self.get()] { core->accept_next(); });
        if (error == asio::error::no_descriptors && self->has_waiting_connection())
          self->loop.report_descriptor_shortage();
        return;
      }
      self->accept_next();
      Stream stream(self->loop, peer.release(), Stream::Kind::tcp);
      if (self->address.tls) stream.accept_tls(self->address.host);
      self->on_connection(std::move(stream));
    });
  }

  /// accept() fails for want of a descriptor even when nobody is waiting.
  bool has_waiting_connection() {
    pollfd listening{acceptor.native_handle(), POLLIN};
    return poll(&listening, 1, 0) > 0;
  }

  void close() {
    ++generation;
    retry = {};
    if (!acceptor.is_open()) return;
    // Stops listening even while a forked child shares the socket.
    ::shutdown(acceptor.native_handle(), SHUT_RDWR);
    ErrorCode ignored;
    std::ignore = acceptor.close(ignored);
  }

  Loop& loop;
  Address address;
  std::function<void(Stream)> on_connection;
  Tcp::acceptor acceptor;
  Timer retry;
  int generation = 0;
  bool refusing = false;
};

Listener::Listener(Loop& loop, Address address, std::function<void(Stream)> on_connection)
    : core_(std::make_shared<Core>(loop, std::move(address), std::move(on_connection))) {
  core_->bind(true);
  if (core_->address.tls) core_->address.ca_file = own_ca_file();
}

Listener::~Listener() { core_->close(); }

const Address& Listener::address() const { return core_->address; }

void Listener::refuse(bool refusing) {
  if (std::exchange(core_->refusing, refusing) != refusing) core_->bind(!refusing);
}

PortClaim::PortClaim() {
  std::random_device entropy;
  for (int tries = 0; tries < 1000; ++tries) {
    port_ = std::uniform_int_distribution<uint16_t>(20000, 32000)(entropy);
    // An abstract socket is a lock that ends with its process.
    lock_ = try_bind(asio::local::stream_protocol::endpoint(fmt::format("{}faultdrill-port-{}", '\0', port_)));
    if (lock_.get() < 0) continue;
    if (const Descriptor probe = try_bind(Tcp::endpoint(asio::ip::address_v4::loopback(), port_)); probe.get() >= 0) {
      // A forked child may still hold the probe when the stack binds; this lets both be bound.
      const int enabled = 1;
      setsockopt(probe.get(), SOL_SOCKET, SO_REUSEADDR, &enabled, sizeof enabled);
      return;
    }
  }
  throw Error("found no free port from 20000 to 32000");
}

}  // namespace faultdrill
