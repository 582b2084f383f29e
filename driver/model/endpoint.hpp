#pragma once

#include <map>

#include "common/net/http_server.hpp"

namespace faultdrill::model {

class Conversation;
struct Request;

/// The scripted model's HTTP API, on a free loopback port. A request that belongs to no intent is answered in words.
class Endpoint {
 public:
  explicit Endpoint(Loop& loop);

  [[nodiscard]] const Address& address() const { return server_.address(); }

  /// It gets the requests that carry its token, for as long as the result lives.
  std::shared_ptr<Conversation> begin(const std::string& tool, const std::string& token);
  /// It must be alive.
  [[nodiscard]] Conversation& conversation(const std::string& token) const { return *conversations_.at(token).lock(); }

  /// What was amiss with the last request that belonged to no intent, or nothing.
  [[nodiscard]] const std::string& last_stray() const { return last_stray_; }

 private:
  Task<> serve(HttpExchange& exchange);
  void refuse(HttpExchange& exchange, int status, std::string why);
  [[nodiscard]] std::shared_ptr<Conversation> owner_of(const Request& request) const;

  Loop& loop_;
  std::map<std::string, std::weak_ptr<Conversation>> conversations_;
  std::string last_stray_;
  size_t answers_ = 0;
  HttpServer server_;
};

}  // namespace faultdrill::model
