#include "runner/init/answers.hpp"

#include <nlohmann/json.hpp>

#include "common/base/pattern.hpp"
#include "common/base/text.hpp"
#include "common/config/schema_example.hpp"
#include "runner/yaml_text.hpp"

namespace faultdrill::init {

Json as_answer(Json body) { return {{"json", std::move(body)}}; }

Json wrapped_list(const Json& list) {
  return as_answer({{"success", true}, {"data", list}, {"items", list}, {"results", list}});
}

Json answer_with_token() { return as_answer({{"id", "{{token}}"}, {"ok", true}}); }

bool is_sign_in(const HttpMessage& request) {
  static const Pattern kPath("/(?:(?:access_?)?token|login|authenticate)/?$");
  return request.method == "POST" && (contains(request.body, "grant_type") || kPath.found_in(path_of(request.target)));
}

Json standard_answer(const HttpMessage& request) {
  if (is_sign_in(request))
    return as_answer({{"access_token", "made-up"}, {"token_type", "Bearer"}, {"expires_in", 3600}});
  if (!path_of(request.target).ends_with("/chat/completions")) return nullptr;
  return as_answer(parse_json(R"({"choices": [{"index": 0, "finish_reason": "stop",
                                               "message": {"role": "assistant", "content": "About {{token}}."}}]})"));
}

std::vector<Json> likely_answers(const Json& output_schema) {
  std::vector<Json> answers;
  const ExampleOptions small{.required_only = true, .is_response = true};
  if (const auto example =
          output_schema.is_object() ? schema_example(output_schema, output_schema, small) : std::nullopt)
    answers.push_back(as_answer(without_placeholders(*example)));
  const Json thing{{"id", "{{token}}"}, {"name", "text"}};
  answers.push_back(as_answer({{"success", true}, {"data", thing}}));
  for (const Json& list : {Json::array({thing}), Json::array()})
    answers.insert(answers.end(), {as_answer(list), wrapped_list(list)});
  return answers;
}

}  // namespace faultdrill::init
