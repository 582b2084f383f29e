#include "fakebackend/answer.hpp"

#include <fmt/format.h>

#include <utility>

#include "common/config/values.hpp"

namespace faultdrill {
namespace {

void require_one_body(const Fields& fields) {
  const Node* first = nullptr;
  for (const std::string_view name : {"json", "body", "events", "chunks"}) {
    const Node* given = fields.find(name);
    if (given && first)
      given->key_where.fail(fmt::format("there is both a {} and a {}", first->key, name), "keep one of them");
    if (given) first = given;
  }
}

void read_stream(const Fields& fields, Answer& answer) {
  for (const Node& node : fields.items("events"))
    answer.events.push_back(EventTemplate::event(node, answer_placeholders()));
  for (const Node& node : fields.items("chunks"))
    answer.events.push_back(EventTemplate::chunk(node, answer_placeholders()));
  fields.read("interval", answer.interval, read_duration);
  for (const std::string_view name : {"events", "chunks", "interval"}) {
    if (const Node* given = fields.find(name); given && answer.events.empty())
      given->key_where.fail("there is nothing to stream", "list events or chunks");
  }
}

}  // namespace

std::vector<Field> answer_fields() {
  return {
      {"status", kScalar, "The HTTP status."},
      {"json", kAnyShape, "A JSON body."},
      {"body", kScalar, "A text body."},
      {"events", kList, "A body of server-sent events: each is text, JSON, or {event, id, data}."},
      {"chunks", kList, "A body sent piece by piece: each is text, or JSON on a line."},
      {"interval", kScalar, "The time between two events or chunks. Default: none."},
      {"headers", kMap, "Response headers."},
  };
}

const FieldTable kAnswerFields{"an answer", answer_fields()};

const std::vector<std::string>& answer_placeholders() {
  static const std::vector<std::string> kNames{"path.*",    "query.*",    "header.*", "body.*", "body",
                                               "commit.id", "request.id", "token",    "number", "uuid",
                                               "now",       "start",      "end"};
  return kNames;
}

Answer read_answer_fields(const Fields& fields) {
  const std::vector<std::string>& placeholders = answer_placeholders();
  require_one_body(fields);
  Answer answer;
  read_stream(fields, answer);
  fields.read("status", answer.status, read_status);
  fields.read("json", answer.body, Template::json);
  if (const Node* text = fields.find("body")) {
    answer.body = Template::text(*text);
    answer.is_json = false;
  }
  if (answer.body) answer.body->allow_only(placeholders);
  if (const Node* headers = fields.find("headers")) answer.headers = read_header_templates(*headers, placeholders);
  return answer;
}

Answer read_answer(const Node& node) { return read_answer_fields(Fields(node, kAnswerFields)); }

void Answer::lay_over(HttpMessage& response, const Fillings& fillings) const {
  if (status != 0) response.status = status;
  if (has_body()) {
    response.body = body ? body->render(fillings) : "";
    if (!std::exchange(response.pieces, {}).empty()) set_value(response.headers, "Content-Type", "application/json");
    response.interval = interval;
  }
  for (const EventTemplate& event : events) {
    // An empty chunk would end the stream.
    if (std::string piece = event.render(fillings); !piece.empty()) response.pieces.push_back(std::move(piece));
  }
  if (!events.empty()) set_value(response.headers, "Content-Type", std::string(events.front().content_type()));
  if (!is_json) set_value(response.headers, "Content-Type", "text/plain; charset=utf-8");
  for (const auto& [name, value] : headers) set_value(response.headers, name, value.render(fillings));
}

HttpMessage error_response(int status, std::string_view message) {
  std::string escaped;
  append_json_escaped(escaped, message.empty() ? reason_phrase(status) : message);
  return json_response(status, fmt::format(R"({{"error":{{"code":{},"message":"{}"}}}})", status, escaped));
}

}  // namespace faultdrill
