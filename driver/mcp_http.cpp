#include "driver/mcp_http.hpp"

#include <fmt/format.h>

namespace faultdrill {
namespace {

/// Each answer to a server's own request takes a connection.
constexpr size_t kMostOpenAnswers = 256;
constexpr std::string_view kSession = "Mcp-Session-Id";

bool is_event_stream(const HttpMessage& response) { return response.has_content_type("text/event-stream"); }

bool answers(const Json& message, const Json& id) {
  if (!message.is_object()) return false;
  const Json& given = json_at(message, "id");
  if (message.contains("result")) return json_text(given) == json_text(id);
  return json_at(message, "error.code").is_number() && (given.is_null() || json_text(given) == json_text(id));
}

McpResponse without_response(const HttpResult& result) {
  const HttpMessage& response = result.response;
  McpResponse failed{.http_status = response.status};
  if (response.status != 0 && !is_success(response.status)) {
    failed.failure = Outcome::http_error;
    failed.problem = response.body;
  } else if (!result.complete()) {
    failed.problem = result.describe_failure();
  } else if (is_event_stream(response)) {
    failed.problem = "the event stream ended with no response";
  } else {
    failed.failure = Outcome::malformed;
    failed.problem = fmt::format("the reply is not a JSON-RPC response to this request: {}", response.body);
  }
  return failed;
}

}  // namespace

McpHttp::McpHttp(Loop& loop, const Url& url, Pairs headers)
    : loop_(loop),
      client_(loop, url.address),
      target_(url.target),
      headers_(std::move(headers)),
      side_messages_(loop) {}

HttpMessage McpHttp::http_request(std::string method, const Pairs& headers, std::string body) const {
  HttpMessage request{.method = std::move(method), .target = target_, .headers = headers, .body = std::move(body)};
  set_value(request.headers, "Accept", "application/json, text/event-stream");
  if (!request.body.empty()) set_value(request.headers, "Content-Type", "application/json");
  for (const auto& [name, value] : headers_) set_value(request.headers, name, value);
  return request;
}

bool McpHttp::read_events(Reading& reading, const HttpMessage& response) {
  if (!is_event_stream(response)) return false;
  while (const auto data = reading.events.next(response.body)) {
    Json message = parse_json(*data);
    if (answers(message, reading.id)) {
      reading.response = std::move(message);
      return true;
    }
    if (message.contains("method") && message.contains("id") && side_messages_.size() < kMostOpenAnswers)
      side_messages_.add(notify(answer_to_server(message), reading.headers));
  }
  return false;
}

Task<McpResponse> McpHttp::request(Json message, Pairs headers) {
  Reading reading{.id = message["id"], .headers = std::move(headers)};
  const HttpClient::BodyWatcher watcher = [&](const HttpMessage& response) { return read_events(reading, response); };
  const bool opens_session = message["method"] == "initialize";
  if (opens_session) std::erase_if(headers_, [](const Pair& header) { return header.name == kSession; });

  HttpResult result = co_await client_.send(http_request("POST", reading.headers, dump_json(message)), watcher);
  if (const std::string* session = find_value(result.response.headers, kSession); session && opens_session) {
    set_value(headers_, kSession, *session);
  }
  // A server in the handshake era may end the stream early and have the client come back for the rest.
  while (reading.response.is_null() && is_event_stream(result.response) && !reading.events.last_id().empty()) {
    co_await sleep_for(loop_, reading.events.retry());
    reading.events.restart();
    HttpMessage resume = http_request("GET", reading.headers, "");
    set_value(resume.headers, "Last-Event-ID", reading.events.last_id());
    result = co_await client_.send(std::move(resume), watcher);
  }
  if (reading.response.is_null() && result.complete()) reading.response = parse_json(result.response.body);
  if (!answers(reading.response, reading.id)) co_return without_response(result);
  co_return McpResponse{std::move(reading.response), result.response.status};
}

Task<> McpHttp::notify(Json message, Pairs headers) {
  co_await client_.send(http_request("POST", headers, dump_json(message)));
}

}  // namespace faultdrill
