#pragma once

#include "fakebackend/control/access.hpp"
#include "fakebackend/control/api.hpp"

namespace httplib {
class Server;
}

namespace faultdrill::control {

/// Serves the API on threads of its own, so that nothing the backend holds can block it.
class Server {
 public:
  /// Listens at once. Throws Error if the address cannot be had.
  Server(Api& api, Access access);
  /// The loop must have stopped for good.
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  [[nodiscard]] const Address& address() const { return access_.address; }

 private:
  void add_handlers();
  void bind();

  Api& api_;
  Access access_;
  std::unique_ptr<httplib::Server> http_;
  int socket_ = -1;
  std::future<bool> listening_;
};

}  // namespace faultdrill::control
