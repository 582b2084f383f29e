#include "driver/model/dialect.hpp"

#include <fmt/format.h>

#include "common/base/text.hpp"

namespace faultdrill::model {

std::string text_of(const Json& content) {
  if (!content.is_array()) return json_text(content);
  std::vector<std::string> texts;
  for (const Json& part : content) texts.push_back(json_text(part.contains("text") ? part["text"] : part));
  return join(texts, "\n");
}

Request offer_of(const Json& body, std::string_view name_path) {
  Request request{.forbids_calls =
                      json_at(body, "tool_choice") == "none" || json_at(body, "tool_choice.type") == "none"};
  for (const Json& tool : json_at(body, "tools")) {
    if (const Json& name = json_at(tool, name_path); name.is_string()) request.tools.push_back(json_text(name));
  }
  return request;
}

std::string event_of(const Json& data) {
  const std::string name = data.contains("type") ? fmt::format("event: {}\n", json_text(data["type"])) : "";
  return fmt::format("{}data: {}\n\n", name, dump_json(data));
}

}  // namespace faultdrill::model
