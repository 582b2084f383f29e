#pragma once

#include <map>
#include <memory>

#include "common/net/stream.hpp"
#include "common/net/waiting.hpp"
#include "driver/mcp_transport.hpp"

namespace faultdrill {

/// One JSON message a line. Other lines, and answers that nobody waits for, are passed over.
class McpStdio final : public McpTransport {
 public:
  McpStdio(Loop& loop, Stream& to_server, Stream& from_server);
  ~McpStdio() override;
  McpStdio(const McpStdio&) = delete;
  McpStdio& operator=(const McpStdio&) = delete;

  Task<McpResponse> request(Json message, Pairs headers) override;
  Task<> notify(Json message, Pairs headers) override;

 private:
  struct Waiting {
    Signal answered;
    std::optional<McpResponse> response;
  };

  void read();
  void receive(std::string_view line);
  void receive_unreadable(std::string_view line);
  static void answer(const std::weak_ptr<Waiting>& waiting, McpResponse response);
  void fail_all(Outcome failure, const std::string& problem);
  void send(const Json& message) { to_server_.write(dump_json(message) + "\n"); }

  Loop& loop_;
  Stream& to_server_;
  Stream& from_server_;
  std::string line_;
  bool line_too_long_ = false;
  std::map<std::string, std::weak_ptr<Waiting>> waiting_;
};

}  // namespace faultdrill
