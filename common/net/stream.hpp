#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "common/base/url.hpp"
#include "common/net/loop.hpp"

namespace faultdrill {

/// A TCP connection, with or without TLS, or one end of a pipe. It reads ahead, so the peer's hang-up is seen at once.
/// I/O errors are states, never exceptions. Destroying it closes it and drops what is unsent.
class Stream {
 public:
  enum class State : uint8_t { open, closed, reset, refused };
  enum class Kind : uint8_t { tcp, pipe_in, pipe_out };

  /// Takes the descriptor.
  Stream(Loop& loop, int descriptor, Kind kind);
  Stream(Stream&&) noexcept = default;
  Stream& operator=(Stream&&) noexcept;
  ~Stream();

  /// A stream in the state `refused` if nothing listens there. Throws Error if the host is unknown, or if TLS is
  /// asked for and the peer does not speak it or cannot be verified.
  static Task<Stream> connect(Loop& loop, Address address);
  /// Serves TLS as that host, on a connection that has just been accepted.
  void accept_tls(const std::string& host);

  /// Called from the loop when input arrives or ends, or queued output has left. It may destroy the stream.
  void on_change(std::function<void()> callback);

  [[nodiscard]] std::string_view input() const;
  void consume(size_t bytes);
  /// Anything but `open` means that no more input will come.
  [[nodiscard]] State state() const;

  void write(std::string_view bytes);
  [[nodiscard]] size_t unsent() const;
  /// For a pipe: whether the other end has yet to read some of what was written.
  [[nodiscard]] bool has_unread_output() const;

  /// Closes at once: a TCP connection with an RST in place of a FIN.
  void reset();

 private:
  struct Core;
  explicit Stream(std::shared_ptr<Core> core) : core_(std::move(core)) {}
  static Task<Stream> connect_tcp(Loop& loop, Address address);

  std::shared_ptr<Core> core_;
};

}  // namespace faultdrill
