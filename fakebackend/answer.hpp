#pragma once

#include <optional>
#include <vector>

#include "common/config/fields.hpp"
#include "common/config/template.hpp"
#include "common/net/http.hpp"
#include "fakebackend/event_template.hpp"

namespace faultdrill {

/// A templated response. What it leaves out comes from the response that it is laid over.
struct Answer {
  int status = 0;
  std::vector<HeaderTemplate> headers;
  std::optional<Template> body;
  bool is_json = true;
  /// In place of a body, for an answer that streams.
  std::vector<EventTemplate> events;
  Duration interval{};

  [[nodiscard]] bool has_body() const { return body || !events.empty(); }
  void lay_over(HttpMessage& response, const Fillings& fillings) const;
};

extern const FieldTable kAnswerFields;
/// The fields of kAnswerFields, which fault steps have too.
std::vector<Field> answer_fields();
const std::vector<std::string>& answer_placeholders();
Answer read_answer_fields(const Fields& fields);
Answer read_answer(const Node& node);

/// `{"error": {"code": 503, "message": "Service Unavailable"}}`.
HttpMessage error_response(int status, std::string_view message = {});

}  // namespace faultdrill
