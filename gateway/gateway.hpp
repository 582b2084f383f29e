#pragma once

#include "common/net/http_server.hpp"
#include "gateway/layer.hpp"
#include "gateway/stages/send.hpp"

namespace faultdrill::gateway {

struct Options {
  /// Outermost first. The outermost words the errors.
  std::vector<Layer> layers;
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
  /// Later calls go through these layers, whose circuits go on from those of the old ones.
  void use(const std::vector<Layer>& layers);

 private:
  Task<> serve_proxy(HttpExchange& exchange);
  Task<> serve_mcp(HttpExchange& exchange);
  Job make_job(const Tool& tool, HttpMessage request, const Json& arguments);
  Task<Result> run(Job& job);

  Context context_;
  const Options& options_;
  Random random_;
  uint64_t calls_ = 0;
  Next send_;
  std::shared_ptr<const Next> pipeline_;
  Errors errors_{};
  HttpServer server_;
};

}  // namespace faultdrill::gateway
