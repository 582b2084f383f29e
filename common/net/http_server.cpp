#include "common/net/http_server.hpp"

#include <fmt/format.h>

#include "common/base/text.hpp"

namespace faultdrill {

HttpServer::HttpServer(Loop& loop, Address address, Handlers handlers)
    : loop_(loop), handlers_(std::move(handlers)), listener_(loop, std::move(address), [this](Stream stream) {
        exchanges_.emplace_front(*this, std::move(stream));
        exchanges_.front().place_ = exchanges_.begin();
      }) {}

void HttpServer::refuse(bool refusing) {
  listener_.refuse(refusing);
  if (!refusing) return;
  for (HttpExchange& exchange : exchanges_) exchange.reset();
  exchanges_.clear();
}

const std::string& HttpServer::date_header() {
  if (const WallTime now = loop_.wall_now(); now >= date_until_) {
    date_header_ = fmt::format("Date: {}\r\n", format_http_date(now));
    date_until_ = std::chrono::floor<std::chrono::seconds>(now) + 1s;
  }
  return date_header_;
}

HttpExchange::HttpExchange(HttpServer& server, Stream stream) : server_(server), stream_(std::move(stream)) {
  stream_.on_change([this] { advance(); });
}

std::string HttpExchange::origin() {
  const std::string_view host = request().header("Host");
  const Address& own = server_.address();
  return host.empty() ? own.url() : fmt::format("{}://{}", own.tls ? "https" : "http", host);
}

std::string HttpExchange::head_for(const HttpMessage& response) {
  std::string head;
  head.reserve(256 + response.body.size());
  append_head(head, response);
  if (!find_value(response.headers, "Date")) head += server_.date_header();
  if (equal_ignoring_case(response.header("Connection"), "close")) {
    keep_alive_ = false;
  } else {
    head += keep_alive_ ? "Connection: keep-alive\r\n" : "Connection: close\r\n";
  }
  return head;
}

std::string_view HttpExchange::body_for(const HttpMessage& response) {
  return request().method == "HEAD" || !status_has_body(response.status) ? std::string_view() : response.body;
}

void HttpExchange::respond(const HttpMessage& response) {
  write(head_for(response).append("\r\n").append(body_for(response)));
}

void HttpExchange::reset() {
  keep_alive_ = false;
  stream_.reset();
}

void HttpExchange::reject(int status) {
  keep_alive_ = false;
  respond(json_response(status, fmt::format(R"({{"error":"{}"}})", reason_phrase(status))));
}

void HttpExchange::advance() {
  while (keep_alive_ && !handler_.running() && stream_.unsent() == 0 && start_next_request()) {
    if (!handler_.running()) {
      finish_request();
      continue;
    }
    handler_.on_done([this] {
      try {
        finish_request();
      } catch (...) {
        server_.loop_.post([error = std::current_exception()] { std::rethrow_exception(error); });
        return;
      }
      advance();
    });
  }
  client_left_ = stream_.state() != Stream::State::open;
  const bool has_work = handler_.running() ? !client_left_ : stream_.unsent() > 0 || (keep_alive_ && !client_left_);
  if (!has_work || stream_.state() == Stream::State::reset) server_.exchanges_.erase(place_);
}

bool HttpExchange::start_next_request() {
  using Progress = HttpParser::Progress;
  const Progress progress = parser_.read(stream_);
  if (progress == Progress::malformed) reject(400);
  if (progress == Progress::head_too_large) reject(431);
  if (progress == Progress::body_too_large) reject(413);
  if (progress != Progress::in_body && progress != Progress::complete) return false;

  // A client that takes this server for a proxy sends the whole URL.
  if (std::string& target = parser_.message().target; !target.starts_with('/')) {
    if (const auto url = parse_url(target)) target = url->target;
  }
  whole_ = progress == Progress::complete;
  if (!whole_) {
    if (std::exchange(head_seen_, true)) return false;
    const auto& wants_early = server_.handlers_.wants_early;
    if (!wants_early || !wants_early(request())) {
      if (equal_ignoring_case(request().header("Expect"), "100-continue")) write("HTTP/1.1 100 Continue\r\n\r\n");
      return false;
    }
  }
  keep_alive_ = whole_ && parser_.keeps_alive();
  handler_ = server_.handlers_.on_request(*this);
  return true;
}

void HttpExchange::finish_request() {
  std::exchange(handler_, {}).result();
  parser_.restart();
  head_seen_ = false;
}

}  // namespace faultdrill
