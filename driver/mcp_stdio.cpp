#include "driver/mcp_stdio.hpp"

#include "common/net/http.hpp"

namespace faultdrill {
namespace {

const std::string kClosed = "the stack closed its stdout";

}  // namespace

McpStdio::McpStdio(Loop& loop, Process& process) : loop_(loop), process_(process) {
  process_.output().on_change([this] { read(); });
}

McpStdio::~McpStdio() { process_.output().on_change(nullptr); }

Task<McpResponse> McpStdio::request(Json message, Pairs /*headers*/) {
  if (process_.output().state() != Stream::State::open) co_return McpResponse{.problem = kClosed};
  const auto waiting = std::make_shared<Waiting>(Waiting{Signal(loop_)});
  waiting_[json_text(message["id"])] = waiting;
  send(message);
  co_await waiting->answered.wait();
  co_return std::move(waiting->response).value_or(McpResponse());
}

Task<> McpStdio::notify(Json message, Pairs /*headers*/) { co_return send(message); }

void McpStdio::read() {
  Stream& output = process_.output();
  while (!output.input().empty()) {
    const size_t end = output.input().find('\n');
    const std::string_view part = output.input().substr(0, end);
    if (!line_too_long_) line_ += part;
    output.consume(part.size() + (end == std::string_view::npos ? 0 : 1));
    if (line_.size() > kLargestHttpBody) {
      line_ = std::string();
      line_too_long_ = true;
      fail_all(Outcome::malformed, "the reply is over the size limit");
    }
    if (end == std::string_view::npos) break;
    receive(parse_json(std::exchange(line_, {})));
    line_too_long_ = false;
  }
  if (output.state() != Stream::State::open) fail_all(Outcome::broken, kClosed);
}

void McpStdio::receive(const Json& message) {
  if (!message.is_object() || !message.contains("id")) return;
  if (message.contains("method")) return send(answer_to_server(message));
  if (!message.contains("result") && !message.contains("error")) return;
  // An error with no id can only be placed if one request is waiting.
  const bool is_anonymous = message["id"].is_null() && waiting_.size() == 1;
  const auto found = is_anonymous ? waiting_.begin() : waiting_.find(json_text(message["id"]));
  if (found != waiting_.end()) answer(waiting_.extract(found).mapped(), {message});
}

void McpStdio::answer(const std::weak_ptr<Waiting>& waiting, McpResponse response) {
  if (const auto alive = waiting.lock()) {
    alive->response = std::move(response);
    alive->answered.notify();
  }
}

void McpStdio::fail_all(Outcome failure, const std::string& problem) {
  for (const auto& [id, waiting] : std::exchange(waiting_, {}))
    answer(waiting, {.failure = failure, .problem = problem});
}

}  // namespace faultdrill
