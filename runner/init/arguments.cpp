#include "runner/init/arguments.hpp"

#include <nlohmann/json.hpp>

#include "common/base/pattern.hpp"
#include "common/config/leaf_example.hpp"
#include "common/config/schema_example.hpp"
#include "common/config/schema_parts.hpp"
#include "common/history/intent_table.hpp"
#include "runner/yaml_text.hpp"

namespace faultdrill::init {
namespace {

/// Stands for `{{` until the schema's own text has been escaped, so that no schema can name a placeholder.
const std::string kOpen = "\xff";

/// Whether the text fits with any token in it, as far as a few draws show.
bool always_fits(const std::string& text, const Json& schema) {
  Random random(0);
  for (int draw = 0; draw < 8; ++draw) {
    const Tokens tokens(random);
    std::string filled = text;
    replace_all(filled, kOpen + "token}}", tokens.word);
    replace_all(filled, kOpen + "uuid}}", tokens.uuid);
    replace_all(filled, kOpen + "number}}", tokens.number);
    if (!fits_leaf(schema["type"] == "string" ? Json(filled) : parse_json(filled), schema)) return false;
  }
  return true;
}

/// Best first. The hosts are reserved ones, and that of a URL, which a server may fetch, never resolves.
std::vector<std::string> strings_for(std::string_view name, const Json& schema, const std::string& word) {
  static const Pattern kEmail("e-?mail(?:_?address)?(?:e?s)?$|^(?:to|b?cc|recipients?)$");
  static const Pattern kUrl("ur[il]s?$");
  static const Pattern kTime("^(?:date|time|duration)|(?:date|time|_at|since|until)$");
  const std::string format = json_text(json_member(schema, "format"));
  const std::string_view kind = format.empty() ? name : format;
  if (format == "uuid") return {kOpen + "uuid}}"};
  if (kEmail.found_in(kind)) return {kOpen + "token}}@example.com"};
  if (kUrl.found_in(kind)) return {"https://example.invalid/" + word};
  if (!format.empty() || kTime.found_in(name)) return {};
  // A pattern often begins with fixed text, as INV-123 and C123 do.
  const std::string example = json_text(leaf_example(schema));
  const std::string prefix = example.substr(0, example.find_last_of("-_:/") + 1);
  const std::string letters = example.substr(0, example.find_last_not_of("0123456789") + 1);
  const std::string number = kOpen + "number}}";
  // Alone, {{number}} would not be a string.
  return {word, kOpen + "uuid}}", prefix + word, (letters.empty() ? "1" : letters) + number};
}

/// Chooses the leaves of one value. Each word differs, so that a route shows which argument went where.
class TokenPlacer {
 public:
  Json operator()(std::string_view name, const Json& schema) {
    if (schema["type"] != "string") {
      // Nine digits would be a wild amount or page size.
      const std::string number = kOpen + "number}}";
      return names_an_id(name) && always_fits(number, schema) ? Json(number) : Json();
    }
    const std::string word = kOpen + "token}}" + (words_ == 0 ? "" : "x" + std::to_string(words_ + 1));
    for (const std::string& text : strings_for(name, schema, word)) {
      if (!always_fits(text, schema)) continue;
      words_ += text == word ? 1 : 0;
      return text;
    }
    return nullptr;
  }

 private:
  int words_ = 0;
};

void open_placeholders(Json& value) {
  if (value.is_string()) replace_all(value.get_ref<std::string&>(), kOpen, "{{");
  if (value.is_structured()) std::for_each(value.begin(), value.end(), open_placeholders);
}

std::optional<Json> example_with(const Json& schema, const Json& required) {
  const Json both{{"type", "object"}, {"required", required}, {"allOf", Json::array({schema})}};
  const std::optional<Json> example = schema_example(both, schema, {.required_only = true, .leaf = TokenPlacer()});
  if (!example || !example->is_object()) return std::nullopt;
  Json arguments = without_placeholders(*example);
  open_placeholders(arguments);
  return {std::move(arguments)};
}

}  // namespace

bool has_token(const Json& arguments) {
  static const Pattern kPlaceholder(R"((?<!\\)\{\{)");
  return kPlaceholder.found_in(dump_json(arguments));
}

bool names_an_id(std::string_view name) {
  static const Pattern kId(R"((?:^|[-_])(?:i?ids?|number|num|no)$|(?-i)[a-z](?:Ids?|IDs?|Number)$)");
  return kId.found_in(name);
}

std::optional<Json> make_arguments(const Json& schema) {
  static const Pattern kFilter("^(?:q|query|search|name|text|keywords?|term|filter|title|customer|email|tag)$");
  std::optional<Json> arguments = example_with(schema, Json::array());
  if (!arguments || has_token(*arguments)) return arguments;
  for (const auto& [name, property] : json_member(schema, "properties").items()) {
    if (!names_an_id(name) && !kFilter.found_in(name)) continue;
    if (auto more = example_with(schema, Json::array({name})); more && has_token(*more)) return more;
  }
  return arguments;
}

}  // namespace faultdrill::init
