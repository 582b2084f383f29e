#include <unistd.h>

#include "common/net/listener.hpp"
#include "common/net/sse.hpp"
#include "driver/mcp_client.hpp"
#include "driver/mcp_http.hpp"
#include "driver/mcp_stdio.hpp"
#include "gateway/mcp_server.hpp"
#include "tests/fuzz/targets.hpp"

namespace faultdrill::fuzz {
namespace {

std::vector<std::string> events_in(std::string_view body, size_t bytes_at_a_time) {
  SseReader reader;
  std::vector<std::string> events;
  for (size_t arrived = 0; arrived < body.size();) {
    arrived += bytes_at_a_time;
    while (auto event = reader.next(body.substr(0, arrived))) events.push_back(std::move(*event));
  }
  events.push_back(reader.last_id());
  return events;
}

Task<> open_and_call(McpClient& client) {
  const std::optional<Reply> failure = co_await client.connect(McpEra::any);
  if (failure) co_return;
  std::ignore = client.why_unusable("get");
  Json arguments = parse_json(R"({"id":"a","n":1,"o":{"p":true}})");
  co_await client.call("get", std::move(arguments), "trace");
}

void converse(Loop& loop, std::unique_ptr<McpTransport> transport, bool over_http) {
  McpClient client(loop, std::move(transport), over_http);
  Task<> talk = open_and_call(client);
  // A server may ask its client to wait.
  loop.run(wait_for(loop, talk, loop.now() + 20ms));
  if (!talk.running()) talk.result();
}

/// Each line that the client writes gets the next reply.
void converse_over_stdio(const std::vector<std::string_view>& replies) {
  Loop loop;
  std::array<int, 2> requests{};
  std::array<int, 2> answers{};
  require(pipe(requests.data()) == 0 && pipe(answers.data()) == 0, "there are descriptors");
  Stream to_server(loop, requests[1], Stream::Kind::pipe_out);
  Stream from_server(loop, answers[0], Stream::Kind::pipe_in);
  Stream server_input(loop, requests[0], Stream::Kind::pipe_in);
  std::optional<Stream> server_output(std::in_place, loop, answers[1], Stream::Kind::pipe_out);
  size_t next = 0;
  server_input.on_change([&] {
    server_input.consume(server_input.input().size());
    if (next < replies.size()) server_output->write(replies[next++]);
    if (next == replies.size()) server_output.reset();
  });
  converse(loop, std::make_unique<McpStdio>(loop, to_server, from_server), false);
}

/// Each connection gets the next reply.
void converse_over_http(const std::vector<std::string_view>& replies) {
  Loop loop;
  size_t next = 0;
  const Listener server(loop, {}, [&](Stream stream) {
    if (next < replies.size()) stream.write(replies[next++]);
  });
  converse(loop, std::make_unique<McpHttp>(loop, Url{server.address(), "/mcp"}, Pairs()), true);
}

}  // namespace

void sse(std::string_view input) {
  const std::vector<std::string> whole = events_in(input, input.size());
  require(events_in(input, 1) == whole && events_in(input, 7) == whole, "events do not depend on how bytes arrive");
}

/// The input is a server's replies, with a form feed between two. The first is also a request to the gateway.
void mcp(std::string_view input) {
  const std::vector<std::string_view> replies = split(input, '\f');
  const HttpMessage request{.method = "POST", .target = "/mcp"};
  gateway::route_mcp(request, parse_json(replies.front()), {{.name = "get"}});
  input.starts_with('H') ? converse_over_http(replies) : converse_over_stdio(replies);
}

}  // namespace faultdrill::fuzz
