#pragma once

#include <functional>
#include <list>

#include "common/net/http_parser.hpp"
#include "common/net/listener.hpp"

namespace faultdrill {

class HttpServer;

/// One connection, as the handler of its current request sees it.
class HttpExchange {
 public:
  HttpExchange(HttpServer& server, Stream stream);

  [[nodiscard]] const HttpMessage& request() { return parser_.message(); }
  /// False if the handler asked to see the request before its body had arrived.
  [[nodiscard]] bool has_whole_request() const { return whole_; }
  /// The scheme and the host by which the client came.
  [[nodiscard]] std::string origin();
  /// Whether it was the client that ended the connection.
  [[nodiscard]] bool client_left() const { return client_left_; }

  void respond(const HttpMessage& response);

  /// For faults, which write raw bytes: what respond() would send before and after the blank line.
  [[nodiscard]] std::string head_for(const HttpMessage& response);
  [[nodiscard]] std::string_view body_for(const HttpMessage& response);
  [[nodiscard]] bool takes_chunks() const { return parser_.takes_chunks(); }
  void write(std::string_view bytes) { stream_.write(bytes); }
  /// The connection ends when the handler does.
  void close() { keep_alive_ = false; }
  void reset();

 private:
  friend class HttpServer;

  void advance();
  bool start_next_request();
  void reject(int status);
  void finish_request();

  HttpServer& server_;
  std::list<HttpExchange>::iterator place_;
  Stream stream_;
  HttpParser parser_{HttpParser::Expect::request};
  bool keep_alive_ = true;
  bool whole_ = true;
  bool head_seen_ = false;
  bool client_left_ = false;
  Task<> handler_;
};

class HttpServer {
 public:
  struct Handlers {
    /// Cancelled if the connection ends first. An exception from it leaves Loop::run.
    std::function<Task<>(HttpExchange&)> on_request;
    /// Optional. Whether to handle a request now, although its body is still to come.
    std::function<bool(const HttpMessage&)> wants_early;
  };

  HttpServer(Loop& loop, Address address, Handlers handlers);

  [[nodiscard]] const Address& address() const { return listener_.address(); }
  /// Refusing also resets the open connections, as a crashed server's are.
  void refuse(bool refusing);

 private:
  friend class HttpExchange;

  const std::string& date_header();

  Loop& loop_;
  Handlers handlers_;
  std::string date_header_;
  WallTime date_until_;
  std::list<HttpExchange> exchanges_;
  Listener listener_;
};

}  // namespace faultdrill
