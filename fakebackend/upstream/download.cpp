#include "fakebackend/upstream/download.hpp"

#include "common/base/error.hpp"

namespace faultdrill {
namespace {

constexpr Duration kPatience = 60s;

bool has_json_lines(const HttpMessage& response) {
  return response.has_content_type("ndjson") || response.has_content_type("jsonl") ||
         response.has_content_type("json-seq");
}

/// Many servers send an ordinary JSON document in chunks.
bool is_stream(const HttpMessage& response) {
  if (!is_success(response.status) || !status_has_body(response.status)) return false;
  if (response.has_content_type("event-stream") || has_json_lines(response)) return true;
  return !find_value(response.headers, "Content-Length") && !response.has_content_type("json");
}

/// Whether an event ends with this text. Where the format does not show it, each read is one.
bool ends_event(std::string_view text, bool is_sse) {
  return is_sse ? text.ends_with("\n\n") || text.ends_with("\n\r\n") || text.ends_with("\r\r") : text.ends_with('\n');
}

}  // namespace

Download::Download(Loop& loop, HttpClient& client, HttpMessage request,
                   std::function<void(const std::string&)> on_problem)
    : Feed(loop), loop_(loop), on_problem_(std::move(on_problem)) {
  fetching_ = fetch(client, std::move(request));
}

Task<> Download::wait_for_answer() {
  const Time give_up = loop_.now() + kPatience;
  while (state == State::open && !streams_ && loop_.now() < give_up) co_await changed.wait(give_up);
  if (state != State::open || streams_) co_return;
  fetching_ = {};
  break_off("it gave no whole answer within " + describe(kPatience));
}

Task<> Download::fetch(HttpClient& client, HttpMessage request) {
  const bool may_stream = request.method != "HEAD";
  const HttpClient::BodyWatcher watcher = [this, may_stream](const HttpMessage& so_far) {
    if (response_.status == 0) {
      response_.status = so_far.status;
      response_.headers = so_far.headers;
      streams_ = may_stream && is_stream(so_far);
    }
    if (streams_) take_events(so_far, false);
    return false;
  };
  try {
    HttpResult result = co_await client.send(std::move(request), watcher);
    if (!result.complete()) co_return break_off(std::string(result.describe_failure()));
    if (streams_) take_events(result.response, true);
    if (!streams_) response_.body = std::move(result.response.body);
    state = State::whole;
    changed.notify();
  } catch (const Error& error) {
    break_off(error.what());
  }
}

void Download::take_events(const HttpMessage& so_far, bool is_all) {
  const std::string_view body = so_far.body;
  const auto take_up_to = [&](size_t end) {
    if (end > taken_) events.emplace_back(body.substr(taken_, end - taken_));
    taken_ = end;
  };
  const bool is_sse = so_far.has_content_type("event-stream");
  const bool shows_ends = (is_sse || has_json_lines(so_far)) && !find_value(so_far.headers, "Content-Encoding");
  while (shows_ends && searched_ < body.size()) {
    if (ends_event(body.substr(0, ++searched_), is_sse)) take_up_to(searched_);
  }
  if (is_all || !shows_ends) take_up_to(body.size());
  changed.notify();
}

void Download::break_off(std::string problem) {
  problem_ = std::move(problem);
  state = State::broken;
  on_problem_(problem_);
  changed.notify();
}

}  // namespace faultdrill
