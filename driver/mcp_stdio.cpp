#include "driver/mcp_stdio.hpp"

#include "common/base/pattern.hpp"
#include "common/net/http.hpp"

namespace faultdrill {
namespace {

constexpr size_t kMostUnreadAnswers = 1 << 20;
const std::string kClosed = "the stack closed its stdout";

}  // namespace

McpStdio::McpStdio(Loop& loop, Stream& to_server, Stream& from_server)
    : loop_(loop), to_server_(to_server), from_server_(from_server) {
  from_server_.on_change([this] { read(); });
}

McpStdio::~McpStdio() { from_server_.on_change(nullptr); }

Task<McpResponse> McpStdio::request(Json message, Pairs /*headers*/) {
  if (from_server_.state() != Stream::State::open) co_return McpResponse{.problem = kClosed};
  const auto waiting = std::make_shared<Waiting>(Waiting{Signal(loop_)});
  waiting_[json_text(message["id"])] = waiting;
  send(message);
  co_await waiting->answered.wait();
  co_return std::move(waiting->response).value_or(McpResponse());
}

Task<> McpStdio::notify(Json message, Pairs /*headers*/) { co_return send(message); }

void McpStdio::read() {
  while (!from_server_.input().empty()) {
    const size_t end = from_server_.input().find('\n');
    const std::string_view part = from_server_.input().substr(0, end);
    if (!line_too_long_) line_ += part;
    from_server_.consume(part.size() + (end == std::string_view::npos ? 0 : 1));
    if (line_.size() > kLargestHttpBody) {
      line_ = std::string();
      line_too_long_ = true;
      fail_all(Outcome::malformed, "the reply is over the size limit");
    }
    if (end == std::string_view::npos) break;
    receive(std::exchange(line_, {}));
    line_too_long_ = false;
  }
  if (from_server_.state() != Stream::State::open) fail_all(Outcome::broken, kClosed);
}

void McpStdio::receive(std::string_view line) {
  // Noise is common, and may come in floods.
  if (!contains(line, "{")) return;
  const Json message = parse_json(line);
  if (message.is_discarded()) return receive_unreadable(line);
  if (!message.is_object() || !message.contains("id")) return;
  if (message.contains("method")) {
    // A server that asks without reading the answers would fill the memory.
    if (to_server_.unsent() < kMostUnreadAnswers) send(answer_to_server(message));
    return;
  }
  if (!message.contains("result") && !message.contains("error")) return;
  // An error with no id can only be placed if one request is waiting.
  const bool is_anonymous = message["id"].is_null() && waiting_.size() == 1;
  const auto found = is_anonymous ? waiting_.begin() : waiting_.find(json_text(message["id"]));
  if (found != waiting_.end()) answer(waiting_.extract(found).mapped(), {message});
}

void McpStdio::receive_unreadable(std::string_view line) {
  static const Pattern kResponse(R"re(\A\s*\{(?=.*"jsonrpc"\s*:)(?=.*"(?:result|error)"\s*:).*?"id"\s*:\s*(\d+))re");
  // A line that is whole but for its content. One that is cut short may be a log of the real reply.
  if (!trim(line).ends_with('}')) return;
  constexpr size_t kEnd = 200;
  const std::string ends =
      std::string(line.substr(0, kEnd)).append(line.substr(line.size() - std::min(line.size(), kEnd)));
  const std::vector<std::string> groups = kResponse.search(ends);
  const auto found = groups.empty() ? waiting_.end() : waiting_.find(groups[1]);
  if (found == waiting_.end()) return;
  const bool is_utf8 = find_invalid_utf8(line) == std::string_view::npos;
  McpResponse response{
      .failure = Outcome::malformed,
      .problem = is_utf8 ? "the reply is not valid JSON, or nests too deeply" : "the reply is not UTF-8"};
  answer(waiting_.extract(found).mapped(), std::move(response));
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
