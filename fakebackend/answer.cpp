#include "fakebackend/answer.hpp"

#include <fmt/core.h>

#include "common/config/values.hpp"

namespace faultdrill {

std::vector<Field> answer_fields() {
  return {
      {"status", kScalar, "The HTTP status."},
      {"json", kAnyShape, "A JSON body."},
      {"body", kScalar, "A text body."},
      {"headers", kMap, "Response headers."},
  };
}

const FieldTable kAnswerFields{"an answer", answer_fields()};

Answer read_answer_fields(const Fields& fields) {
  const std::vector<std::string> placeholders{"path.*",     "query.*", "header.*", "body.*", "body", "commit.id",
                                              "request.id", "token",   "number",   "uuid",   "now"};
  Answer answer;
  fields.read("status", answer.status, read_status);
  fields.read("json", answer.body, Template::json);
  if (const Node* text = fields.find("body")) {
    if (answer.body) text->key_where.fail("there is both a json and a body", "keep one of them");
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
  if (body) response.body = body->render(fillings);
  if (!is_json) set_value(response.headers, "Content-Type", "text/plain; charset=utf-8");
  for (const auto& [name, value] : headers) set_value(response.headers, name, value.render(fillings));
}

HttpMessage error_response(int status, std::string_view message) {
  std::string escaped;
  append_json_escaped(escaped, message.empty() ? reason_phrase(status) : message);
  return json_response(status, fmt::format(R"({{"error":{{"code":{},"message":"{}"}}}})", status, escaped));
}

}  // namespace faultdrill
