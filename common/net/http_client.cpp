#include "common/net/http_client.hpp"

#include "common/net/http_parser.hpp"
#include "common/net/waiting.hpp"

namespace faultdrill {
namespace {

// A server may close a kept connection just as it is reused, and the lost call would be blamed on the stack. So
// connections are reused only under heavy traffic, and only while they are warm.
constexpr size_t kRequestsOnFreshConnections = 2000;
constexpr Duration kLongestIdle = 250ms;

using Failure = HttpResult::Failure;
using Progress = HttpParser::Progress;

}  // namespace

std::string_view HttpResult::describe_failure() const {
  if (failure == Failure::refused) return "the connection was refused";
  if (failure == Failure::malformed) return "the reply is not HTTP";
  if (failure == Failure::too_large) return "the reply is over the size limit";
  return response.status == 0 ? "the connection ended with no reply" : "the connection ended inside the reply";
}

Task<Stream> HttpClient::take_connection() {
  while (!idle_.empty()) {
    Idle last = std::move(idle_.back());
    idle_.pop_back();
    const bool is_clean = last.stream.state() == Stream::State::open && last.stream.input().empty();
    if (is_clean && loop_.now() - last.since < kLongestIdle) co_return std::move(last.stream);
  }
  co_return co_await Stream::connect(loop_, address_);
}

Task<HttpResult> HttpClient::send(HttpMessage request, BodyWatcher watcher) {
  const bool may_keep = ++requests_ > kRequestsOnFreshConnections;
  Signal changed(loop_);
  Stream stream = co_await take_connection();
  if (stream.state() == Stream::State::refused) co_return HttpResult{.failure = Failure::refused};
  stream.on_change([&changed] { changed.notify(); });

  if (!find_value(request.headers, "Host")) request.headers.insert(request.headers.begin(), {"Host", address_.site()});
  std::string bytes;
  append_head(bytes, request);
  stream.write(bytes.append("\r\n").append(request.body));

  HttpParser parser(request.method == "HEAD" ? HttpParser::Expect::response_to_head : HttpParser::Expect::response);
  const auto result = [&parser](Failure failure) { return HttpResult{std::move(parser.message()), failure}; };
  while (true) {
    const Progress progress = parser.read(stream);
    if (progress == Progress::complete && parser.message().status < 200) {
      parser.restart();
      continue;
    }
    if (progress == Progress::malformed) co_return result(Failure::malformed);
    if (progress == Progress::head_too_large || progress == Progress::body_too_large)
      co_return result(Failure::too_large);
    const bool has_enough = progress != Progress::in_head && watcher && watcher(parser.message());
    if (progress == Progress::complete) break;
    if (has_enough) co_return result(Failure::none);
    if (stream.state() != Stream::State::open) co_return result(Failure::cut);
    co_await changed.wait();
  }
  if (may_keep && parser.keeps_alive() && stream.unsent() == 0) {
    stream.on_change(nullptr);
    idle_.push_back({std::move(stream), loop_.now()});
  }
  co_return result(Failure::none);
}

}  // namespace faultdrill
