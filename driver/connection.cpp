#include "driver/connection.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "driver/mcp_client.hpp"
#include "driver/mcp_http.hpp"
#include "driver/mcp_stdio.hpp"

namespace faultdrill {
namespace {

std::string_view hint_for(const Reply& failure, Protocol protocol) {
  if (failure.status == 401 || failure.status == 403) return "give its credentials in stack.headers";
  if (protocol == Protocol::mcp_stdio) return "check stack.protocol and stack.era";
  return "check the path in stack.url, and use protocol: http if it is not an MCP server";
}

}  // namespace

Connection::Connection(Loop& loop, Launch& launch, const StackOptions& options, const Secrets& secrets)
    : loop_(loop), launch_(launch), options_(options), secrets_(secrets), headers_(launch.headers()) {}

Connection::~Connection() = default;

Task<McpEra> Connection::open(McpEra era) {
  if (agent_) {
    if (!options_.runs_for_each_prompt) co_await launch_.wait_for_port();
    co_return era;
  }
  if (options_.protocol == Protocol::mcp_stdio) {
    Process& server = *launch_.process();
    mcp_ =
        std::make_unique<McpClient>(loop_, std::make_unique<McpStdio>(loop_, server.input(), server.output()), false);
  } else {
    co_await launch_.wait_for_port();
    const Url url = launch_.url();
    if (options_.protocol == Protocol::http) {
      http_.emplace(loop_, url.address);
      base_path_ = url.target.substr(0, url.target.find_last_not_of('/') + 1);
      co_return era;
    }
    mcp_ = std::make_unique<McpClient>(loop_, std::make_unique<McpHttp>(loop_, url, headers_), true);
  }
  Task<> opening = open_mcp(era);
  co_await wait_for(loop_, opening, loop_.now() + options_.ready_within);
  if (opening.running()) {
    throw StackDown(fmt::format("the stack gave no MCP answer within {}\n  hint: {}{}", describe(options_.ready_within),
                                "check stack.protocol; a stdio server must flush each line", launch_.last_output()));
  }
  opening.result();
  co_return mcp_->era();
}

Task<> Connection::open_mcp(McpEra era) {
  const Time give_up = loop_.now() + options_.ready_within - 200ms;
  while (true) {
    const std::optional<Reply> failure = co_await mcp_->connect(era);
    if (!failure) co_return;
    if (failure->outcome == Outcome::broken) co_await launch_.require_alive(300ms);
    // A proxy may listen before the server behind it does.
    const bool may_be_starting =
        options_.protocol == Protocol::mcp_http &&
        (failure->outcome == Outcome::broken || (failure->status >= 502 && failure->status <= 504));
    if (!may_be_starting || loop_.now() > give_up) {
      throw StackDown(fmt::format("the stack did not open an MCP session: {}{}\n  hint: {}{}",
                                  failure->status == 0 ? "" : fmt::format("{} ", failure->status),
                                  printable(secrets_.excerpt(failure->text, 300)),
                                  hint_for(*failure, options_.protocol), launch_.last_output()));
    }
    co_await sleep_for(loop_, 100ms);
  }
}

void Connection::require_tool(const std::string& name) const {
  if (!mcp_ || mcp_->tools().empty()) return;
  if (const std::string flaw = mcp_->why_unusable(name); !flaw.empty())
    throw Error(printable(fmt::format("MCP clients must discard the tool \"{}\": {}", name, flaw)));
  if (mcp_->tools().contains(name)) return;
  std::vector<std::string> names;
  for (const auto& [listed, schema] : mcp_->tools()) names.push_back(listed);
  throw Error(printable(fmt::format("the stack has no tool \"{}\"; {}", name, suggestion(name, names))));
}

Task<std::unique_ptr<model::Turn>> Connection::begin_turn(const ToolOptions& tool, const Tokens& tokens) {
  if (!agent_) co_return nullptr;
  co_return co_await agent_->begin_turn(tool.info.name, tokens);
}

Task<Reply> Connection::call(const ToolOptions& tool, const Tokens& tokens) {
  if (agent_) return agent_->call(tokens, tool.render_arguments(tokens));
  std::string traceparent =
      fmt::format("00-{}-{}-01", tokens.trace_id, std::string_view(tokens.trace_id).substr(8, 16));
  if (mcp_) return mcp_->call(tool.info.name, tool.render_arguments(tokens), std::move(traceparent));
  HttpMessage request = tool.render_request(tokens);
  request.target.insert(0, base_path_);
  request.headers.push_back({"traceparent", std::move(traceparent)});
  for (const Pair& header : headers_) {
    if (!find_value(request.headers, header.name)) request.headers.push_back(header);
  }
  return call_over_http(std::move(request));
}

Task<Reply> Connection::call_over_http(HttpMessage request) {
  HttpResult result = co_await http_->send(std::move(request));
  HttpMessage& response = result.response;
  if (!result.complete()) co_return Reply{Outcome::broken, response.status, std::string(result.describe_failure())};
  Reply reply{is_success(response.status) ? Outcome::success : Outcome::http_error, response.status,
              std::move(response.body)};
  reply.has_retry_after = find_value(response.headers, "Retry-After") != nullptr;
  for (const auto& [name, value] : response.headers) {
    // Cache-Control's stale-if-error says what may happen, not what did.
    if (!equal_ignoring_case(name, "Cache-Control") && !equal_ignoring_case(name, "Date"))
      reply.details.append(name).append(": ").append(value).append("\n");
  }
  co_return reply;
}

}  // namespace faultdrill
