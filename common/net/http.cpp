#include "common/net/http.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <boost/beast/http/status.hpp>
#include <ctime>

#include "common/base/text.hpp"

namespace faultdrill {

bool HttpMessage::has_content_type(std::string_view part) const {
  return contains(lower(header("Content-Type")), part);
}

HttpMessage json_response(int status, std::string body) {
  return {.status = status, .headers = {{"Content-Type", "application/json"}}, .body = std::move(body)};
}

std::string_view reason_phrase(int status) {
  namespace http = boost::beast::http;
  const http::status known = http::int_to_status(status);
  return known == http::status::unknown ? std::string_view("Unknown") : std::string_view(http::obsolete_reason(known));
}

void append_head(std::string& out, const HttpMessage& message) {
  const bool is_response = message.status != 0;
  if (is_response) {
    out.append("HTTP/1.1 ")
        .append(fmt::format_int(message.status).c_str())
        .append(" ")
        .append(reason_phrase(message.status));
  } else {
    out.append(message.method).append(" ").append(message.target).append(" HTTP/1.1");
  }
  out += "\r\n";
  for (const auto& [name, value] : message.headers) {
    if (equal_ignoring_case(name, "Transfer-Encoding")) continue;
    if (equal_ignoring_case(name, "Content-Length") && message.framing != HttpMessage::Framing::as_given) continue;
    out.append(name).append(": ").append(value);
    std::replace_if(
        out.end() - std::ssize(value), out.end(),
        [](char letter) { return letter == '\r' || letter == '\n' || letter == '\0'; }, ' ');
    out += "\r\n";
  }
  if (message.framing == HttpMessage::Framing::chunks) out += "Transfer-Encoding: chunked\r\n";
  if (message.framing != HttpMessage::Framing::length) return;
  const bool has_length = is_response ? status_has_body(message.status)
                                      : !message.body.empty() || (message.method != "GET" && message.method != "HEAD");
  if (has_length) out.append("Content-Length: ").append(fmt::format_int(message.body.size()).c_str()).append("\r\n");
}

void drop_hop_headers(HttpMessage& message) {
  const std::string listed(message.header("Connection"));
  for (const std::string_view name : split(listed, ',')) remove_value(message.headers, trim(name));
  for (const char* name : {"Connection", "Expect", "Host", "Keep-Alive", "Proxy-Authenticate", "Proxy-Authorization",
                           "Proxy-Connection", "TE", "Trailer", "Transfer-Encoding", "Upgrade"})
    remove_value(message.headers, name);
}

std::string format_http_date(WallTime time) {
  const std::time_t seconds = std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count();
  return fmt::format("{:%a, %d %b %Y %H:%M:%S} GMT", fmt::gmtime(seconds));
}

std::optional<WallTime> parse_http_date(std::string_view text) {
  const std::string date(trim(text));
  for (const char* form : {"%a, %d %b %Y %H:%M:%S GMT", "%A, %d-%b-%y %H:%M:%S GMT", "%a %b %e %H:%M:%S %Y"}) {
    std::tm fields{};
    const char* end = strptime(date.c_str(), form, &fields);
    if (end && *end == '\0') return WallTime(std::chrono::seconds(timegm(&fields)));
  }
  return std::nullopt;
}

}  // namespace faultdrill
