#include <boost/beast/core/detail/base64.hpp>

#include "driver/recordings/envelope.hpp"
#include "driver/recordings/plain_request.hpp"
#include "driver/recordings/reader.hpp"

namespace faultdrill::recordings {
namespace {

Pairs pairs_of(const Json& list) {
  Pairs pairs;
  for (const Json& pair : list) pairs.push_back({json_text(json_at(pair, "name")), json_text(json_at(pair, "value"))});
  return pairs;
}

/// Of a request's postData or a response's content.
std::string body_of(const Json& content) {
  namespace base64 = boost::beast::detail::base64;
  const Json& written = json_at(content, "text");
  if (!written.is_string()) return encode_form(pairs_of(json_at(content, "params")));
  const auto& text = written.get_ref<const std::string&>();
  if (json_at(content, "encoding") != "base64") return text;
  std::string decoded(text.size(), '\0');
  decoded.resize(base64::decode(decoded.data(), text.data(), text.size()).first);
  return decoded;
}

HttpMessage request_of(const Json& request) {
  const std::string url = json_text(json_at(request, "url"));
  const size_t path = url.starts_with('/') ? 0 : url.find('/', url.find("//") + 2);
  HttpMessage message;
  message.method = upper(json_text(json_at(request, "method")));
  message.target = path == std::string::npos ? "/" : url.substr(path, url.find('#', path) - path);
  message.headers = pairs_of(json_at(request, "headers"));
  message.body = body_of(json_at(request, "postData"));
  if (const Json& type = json_at(request, "postData.mimeType"); type.is_string())
    set_value(message.headers, "Content-Type", json_text(type));
  return message;
}

/// Its session; or, failing that, a lane, so that requests overlap only if they did.
uint64_t conversation_of(const Json& entry, const HttpMessage& request, const Scope& scope, Lanes& lanes) {
  if (const std::string_view session = request.header("Mcp-Session-Id"); !session.empty()) return key_of(session);
  const Time start = scope.time.value_or(Time());
  const Duration lasts = from_seconds(parse_number<double>(json_text(json_at(entry, "time"))).value_or(0) / 1000);
  return key_of("lane", lanes.take(start, start + lasts));
}

/// Later segments may be ids, or secrets.
std::string rough_name(const HttpMessage& request) {
  const std::string_view path = path_of(request.target);
  const size_t second = path.find('/', 1);
  return request.method + " " + std::string(path.substr(0, second)) + (second == std::string_view::npos ? "" : "/...");
}

bool is_mcp_upkeep(const HttpMessage& request, const Json& body) {
  return body.contains("jsonrpc") || json_at(body, "0").contains("jsonrpc") ||
         !request.header("Mcp-Session-Id").empty();
}

}  // namespace

bool read_har_entry(const Json& object, const Scope& scope, Reader& reader) {
  const Json& recorded = json_at(object, "request");
  if (!recorded.contains("url") || !(object.contains("startedDateTime") || recorded.contains("postData"))) return false;
  const HttpMessage request = request_of(recorded);
  const Json body = parse_json(request.body);
  const Json& size = json_at(recorded, "bodySize");
  const bool lacks_body = request.body.empty() && size.is_number() && size > 0;
  Scope own = scope;
  own.time = find_time(json_text(json_at(object, "startedDateTime")));

  if (json_at(recorded, "postData.text").is_discarded()) {
    reader.calls.leave_out(Omission::too_large, rough_name(request), own.place);
  } else if (contains(request.body, "\"tools/call\"") && (body.is_discarded() || is_mcp_upkeep(request, body))) {
    own.conversation = conversation_of(object, request, own, reader.lanes);
    if (body.is_discarded()) reader.calls.leave_out(Omission::malformed, "", own.place);
    reader.walk(body, own);
  } else if (std::optional<PlainCall> call = match_request(request, reader.calls.tools())) {
    if (lacks_body) call->arguments = read_arguments(nullptr);
    own.conversation = conversation_of(object, request, own, reader.lanes);
    reader.calls.add(call->tool->info.name, std::move(call->arguments), own);
  } else if (body.contains("messages") || (body.contains("model") && body.contains("input"))) {
    reader.walk(body, own);
    if (json_at(object, "response.content.text").is_discarded())
      reader.calls.leave_out(Omission::too_large, rough_name(request), own.place);
    reader.walk(body_of(json_at(object, "response.content")), own);
    reader.transcripts.end_streams();
  } else if (request.method != "OPTIONS" && !is_mcp_upkeep(request, body)) {
    reader.calls.leave_out(lacks_body ? Omission::arguments_not_recorded : Omission::unknown_tool, rough_name(request),
                           own.place);
  }
  return true;
}

}  // namespace faultdrill::recordings
