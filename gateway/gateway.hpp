#pragma once

#include "common/net/http_server.hpp"
#include "gateway/policy.hpp"
#include "gateway/stages/send.hpp"

namespace faultdrill::gateway {

struct Options {
  /// Outermost first. The outermost words the errors.
  std::vector<Policy> layers;
  std::vector<Tool> tools;
  /// An MCP server whose tools are HTTP routes, or else a plain proxy.
  bool speaks_mcp = true;
};

/// The embedded stack. It is reached over sockets like any other. The options must outlive it.
class Gateway {
 public:
  Gateway(const Context& context, const Options& options, Address listen, const std::vector<Upstream>& backends,
          Random random);

  [[nodiscard]] const Address& address() const { return server_.address(); }

 private:
  Task<> serve_proxy(HttpExchange& exchange);
  Task<> serve_mcp(HttpExchange& exchange);
  Job make_job(const Tool& tool, HttpMessage request, const Json& arguments);

  Loop& loop_;
  const Options& options_;
  Random random_;
  uint64_t calls_ = 0;
  Next pipeline_;
  HttpServer server_;
};

}  // namespace faultdrill::gateway
