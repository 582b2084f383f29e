#include "common/net/stream.hpp"

#include <netinet/tcp.h>
#include <sys/ioctl.h>

#include <array>
#include <boost/asio/basic_stream_socket.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/basic_stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <csignal>

#include "common/net/asio_address.hpp"
#include "common/net/tls.hpp"
#include "common/net/waiting.hpp"

namespace faultdrill {
namespace {

namespace asio = boost::asio;
using Executor = asio::io_context::executor_type;
using ErrorCode = boost::system::error_code;

/// Reading pauses while this much input is unconsumed.
constexpr size_t kMostReadAhead = 1 << 20;

uint16_t port_of(int descriptor, decltype(getsockname) query) {
  asio::ip::tcp::endpoint endpoint;
  auto size = static_cast<socklen_t>(endpoint.capacity());
  return query(descriptor, endpoint.data(), &size) == 0 ? endpoint.port() : 0;
}

// A write to a closed peer must be an error, not the end of the process.
[[maybe_unused]] const auto kIgnoredSigpipe = std::signal(SIGPIPE, SIG_IGN);

}  // namespace

struct Stream::Core : std::enable_shared_from_this<Core> {
  Core(Loop& owner, Kind stream_kind) : loop(owner), descriptor(owner.io().get_executor()), kind(stream_kind) {}

  void read_more() {
    wire.reading = state == State::open && input.size() - consumed < kMostReadAhead;
    if (!wire.reading) return;
    descriptor.async_read_some(asio::buffer(chunk), [self = shared_from_this()](const ErrorCode& error, size_t bytes) {
      if (!self->descriptor.is_open()) return;
      self->input.erase(0, std::exchange(self->consumed, 0));
      self->receive({self->chunk.data(), bytes});
      self->wire.received += bytes;
      if (error) self->state = error == asio::error::eof ? State::closed : State::reset;
      self->notify();
      // Asio tries a read at once. After the other streams have had their turn, that is more likely to find something.
      asio::post(self->descriptor.get_executor(), [self] {
        if (self->descriptor.is_open()) self->read_more();
      });
    });
  }

  void receive(std::string_view bytes) {
    if (!tls) {
      input += bytes;
      return;
    }
    tls->receive(bytes, input);
    send(tls->take_output());
    if (tls->state() == Tls::State::closed) state = State::closed;
    if (tls->state() == Tls::State::failed) state = State::reset;
  }

  void send(std::string_view bytes) {
    if (output.empty() && !bytes.empty()) {
      bytes.remove_prefix(write_some(bytes));
      if (!bytes.empty()) write_when_ready();
    }
    output += bytes;
  }

  /// How many bytes are dealt with. After an error that is all of them: the reading side reports it.
  size_t write_some(std::string_view bytes) {
    const int handle = descriptor.native_handle();
    const ssize_t written =
        kind == Kind::tcp ? ::send(handle, bytes.data(), bytes.size(), 0) : ::write(handle, bytes.data(), bytes.size());
    if (written < 0) return errno == EAGAIN || errno == EINTR ? 0 : bytes.size();
    wire.sent += written;
    return written;
  }

  void write_when_ready() {
    descriptor.async_wait(asio::posix::descriptor_base::wait_write, [self = shared_from_this()](const ErrorCode&) {
      if (!self->descriptor.is_open()) return;
      self->flushed += self->write_some(std::string_view(self->output).substr(self->flushed));
      if (self->flushed < self->output.size()) return self->write_when_ready();
      self->output.clear();
      self->flushed = 0;
      self->notify();
    });
  }

  void notify() const {
    // A copy, because the callback may replace itself.
    if (const auto callback = on_change) callback();
  }

  void close() {
    if (!descriptor.is_open()) return;
    if (tls && state != State::reset && output.empty()) {
      tls->close();
      write_some(tls->take_output());
    }
    if (kind == Kind::tcp) {
      // A child between fork and exec shares the socket, and would delay the FIN of a plain close.
      ::shutdown(descriptor.native_handle(), SHUT_WR);
      if (const auto listed = loop.wires().find(ports); listed != loop.wires().end() && listed->second == &wire) {
        loop.wires().erase(listed);
      }
    }
    ErrorCode ignored;
    std::ignore = descriptor.close(ignored);
    on_change = nullptr;
  }

  Loop& loop;
  asio::posix::basic_stream_descriptor<Executor> descriptor;
  Kind kind;
  State state = State::open;
  std::optional<Tls> tls;
  Wire wire;
  Loop::Wires::key_type ports;
  std::function<void()> on_change;
  std::string input;
  size_t consumed = 0;
  std::string output;
  size_t flushed = 0;
  std::array<char, 8192> chunk;
};

Stream::Stream(Loop& loop, int descriptor, Kind kind) : core_(std::make_shared<Core>(loop, kind)) {
  core_->descriptor.assign(descriptor);
  core_->descriptor.non_blocking(true);
  if (kind == Kind::tcp) {
    const int enabled = 1;
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &enabled, sizeof enabled);
    core_->ports = {port_of(descriptor, getsockname), port_of(descriptor, getpeername)};
    loop.wires()[core_->ports] = &core_->wire;
  }
  if (kind != Kind::pipe_out) core_->read_more();
}

Stream::~Stream() {
  if (core_) core_->close();
}

Stream& Stream::operator=(Stream&& other) noexcept {
  const Stream replaced(std::exchange(core_, std::move(other.core_)));
  return *this;
}

Task<Stream> Stream::connect(Loop& loop, Address address) {
  Signal changed(loop);
  Stream stream = co_await connect_tcp(loop, address);
  Core& core = *stream.core_;
  if (!address.tls || core.state == State::refused) co_return stream;

  Tls& tls = core.tls.emplace(Tls::client(address, loop.wall_now()));
  core.send(tls.take_output());
  core.on_change = [&changed] { changed.notify(); };
  while (tls.state() == Tls::State::handshaking && core.state == State::open) co_await changed.wait();
  core.on_change = nullptr;
  if (tls.state() == Tls::State::failed)
    throw Error("TLS with " + printable(address.authority()) + " failed: " + tls.problem());
  // No request can have got through.
  if (tls.state() == Tls::State::handshaking) core.state = State::refused;
  co_return stream;
}

void Stream::accept_tls(const std::string& host) { core_->tls = Tls::server(host); }

Task<Stream> Stream::connect_tcp(Loop& loop, Address address) {
  const auto clock_held = loop.hold_clock();
  for (const auto& endpoint : resolve(loop, address)) {
    asio::basic_stream_socket<asio::ip::tcp, Executor> socket(loop.io().get_executor());
    // The handler outlives this frame if the task is cancelled.
    const auto outcome = std::make_shared<std::pair<Signal, ErrorCode>>(Signal(loop), ErrorCode());
    socket.async_connect(endpoint, [outcome](const ErrorCode& error) {
      outcome->second = error;
      outcome->first.notify();
    });
    co_await outcome->first.wait();
    if (outcome->second == asio::error::no_descriptors) throw Error(describe_descriptor_shortage());
    if (!outcome->second) co_return Stream(loop, socket.release(), Kind::tcp);
  }
  auto refused = std::make_shared<Core>(loop, Kind::tcp);
  refused->state = State::refused;
  co_return Stream(std::move(refused));
}

void Stream::on_change(std::function<void()> callback) { core_->on_change = std::move(callback); }

std::string_view Stream::input() const { return std::string_view(core_->input).substr(core_->consumed); }

void Stream::consume(size_t bytes) {
  core_->consumed += bytes;
  if (!core_->wire.reading && core_->descriptor.is_open()) core_->read_more();
}

Stream::State Stream::state() const { return core_->state; }

void Stream::write(std::string_view bytes) {
  if (!core_->descriptor.is_open() || bytes.empty()) return;
  if (!core_->tls) return core_->send(bytes);
  core_->tls->send(bytes);
  core_->send(core_->tls->take_output());
}

size_t Stream::unsent() const { return core_->output.size() - core_->flushed; }

bool Stream::has_unread_output() const {
  int bytes = 0;
  if (!core_->descriptor.is_open()) return false;
  return unsent() > 0 || ioctl(core_->descriptor.native_handle(), FIONREAD, &bytes) != 0 || bytes > 0;
}

void Stream::reset() {
  // Unlike SO_LINGER, disconnecting sends the RST even while a forked child shares the socket.
  const sockaddr unspecified{.sa_family = AF_UNSPEC};
  if (core_->kind == Kind::tcp)
    std::ignore = ::connect(core_->descriptor.native_handle(), &unspecified, sizeof unspecified);
  core_->state = State::reset;
  core_->close();
}

}  // namespace faultdrill
