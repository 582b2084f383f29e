#include "runner/init/traits.hpp"

#include "common/base/pattern.hpp"
#include "runner/init/answers.hpp"
#include "runner/init/arguments.hpp"

namespace faultdrill::init {
namespace {

enum class Verb : uint8_t { none, reads, writes };

/// `getInvoice` and `get-invoice` become `get invoice`.
std::string words_of(std::string_view name) {
  static const Pattern kBreak("(?-i)(?<=[a-z])(?=[A-Z])|[^A-Za-z]+");
  return lower(kBreak.replace(std::string(name), " "));
}

Verb first_verb(std::string_view name) {
  static const Pattern kVerb(
      R"(\b(?:(get(?! or )|list|search|find(?! or )|query|fetch|read|look ?up|describe|retrieve|show|count|completions|embeddings))"
      R"(|(?:create|add|insert|send|submit|update|set|edit|delete|remove|cancel|archive|close|mark|pay|charge|refund)"
      R"(|transfer|publish|write|save|upload|approve|reset|purge|void)s?)\b)");
  const std::vector<std::string> found = kVerb.search(words_of(name));
  if (found.empty()) return Verb::none;
  return found[1].empty() ? Verb::writes : Verb::reads;
}

std::string name_in(const Json& listing) { return json_text(json_at(listing, "name")); }

Verb graphql_verb(const HttpMessage& request) {
  static const Pattern kOperation(R"((?:^|\})\s*(?:#.*?\n\s*)*(?:(mutation)|query)\b[^{]*\{|^\s*\{\s*\w)");
  const Json body = parse_json(request.body);
  const Json& query = json_at(body, "query");
  const std::vector<std::string> found = kOperation.search(query.is_string() ? json_text(query) : "");
  if (found.empty()) return Verb::none;
  return found[1].empty() ? Verb::reads : Verb::writes;
}

bool post_only_reads(const HttpMessage& request, const Json& listing) {
  if (const Verb operation = graphql_verb(request); operation != Verb::none) return operation == Verb::reads;
  const Verb by_name = first_verb(name_in(listing));
  const Verb by_path = first_verb(split(path_of(request.target), '/').back());
  if (by_name == Verb::writes || by_path == Verb::writes) return by_path == Verb::reads;
  const Json& hint = json_at(listing, "annotations.readOnlyHint");
  return hint == true || by_path == Verb::reads || (hint.is_null() && by_name == Verb::reads);
}

size_t words_in_common(std::string_view name, std::string_view route) {
  const std::string words = words_of(name);
  const std::string path = lower(route.substr(route.find(' ')));
  return std::ranges::count_if(split(words, ' '), [&](auto word) { return word.size() > 2 && contains(path, word); });
}

}  // namespace

bool is_marked_read_only(const Json& listing) { return json_at(listing, "annotations.readOnlyHint") == true; }

bool is_named_as_write(const Json& listing) { return first_verb(name_in(listing)) == Verb::writes; }

bool should_write(const Json& listing) {
  const Json& hint = json_at(listing, "annotations.readOnlyHint");
  return hint.is_boolean() ? hint == false : is_named_as_write(listing);
}

int promise_of_reaching_backend(const Json& listing, const Json& arguments) {
  const Verb verb = first_verb(name_in(listing));
  int score = verb == Verb::reads ? 3 : 0;
  if (verb == Verb::writes) score -= 8;
  if (json_at(listing, "annotations.openWorldHint") == false) score -= 4;
  if (has_token(arguments)) score += 3;
  for (const auto& [name, value] : arguments.items()) {
    if (names_an_id(name)) return score + 2;
  }
  return score;
}

Effect effect_of(const HttpMessage& request, const Json& listing) {
  const bool reads = request.method == "POST" && (is_sign_in(request) || post_only_reads(request, listing));
  return reads ? Effect::read : effect_of_method(request.method);
}

const SeenRequest* main_request(const Sighting& sighting, const Json& listing) {
  const auto writes = [&](const SeenRequest& request) { return effect_of(request.message, listing) != Effect::read; };
  const auto rank = [&](const SeenRequest& request) {
    // A read's bookkeeping, such as a log entry with no token, is not what it is for.
    const bool is_its_write = writes(request) && (request.carries_token || !is_marked_read_only(listing));
    return std::tuple(is_its_write, request.carries_token, words_in_common(name_in(listing), request.route),
                      request.message.method == "GET");
  };
  const SeenRequest* best = nullptr;
  for (const SeenRequest& request : sighting.requests) {
    if (is_sign_in(request.message) && !request.carries_token) continue;
    // Among equals: the last write, which the others prepare; or the first read, which the others follow up.
    if (!best || rank(request) > rank(*best) || (rank(request) == rank(*best) && writes(request))) best = &request;
  }
  return best;
}

std::string idempotency_field(const HttpMessage& request) {
  static const Pattern kKey("idempoten|^(?:paypal-request-id|repeatability-request-id|client_?(?:request_?)?token)$");
  Pairs fields = request.headers;
  const Json body = parse_json(request.body);
  if (body.is_object()) {
    for (const auto& [name, value] : body.items()) fields.push_back({name, ""});
  } else if (request.has_content_type("x-www-form-urlencoded")) {
    std::ranges::move(parse_form(request.body), std::back_inserter(fields));
  }
  std::ranges::move(parse_form(query_of(request.target)), std::back_inserter(fields));
  const auto found = std::ranges::find_if(fields, [](const Pair& field) { return kKey.found_in(field.name); });
  return found == fields.end() ? "" : found->name;
}

std::vector<std::string> volatile_parameters(const HttpMessage& request) {
  static const Pattern kFresh("^(?:_|ts|sig|(?:oauth_)?(?:timestamp|nonce|signature))$");
  std::vector<std::string> names;
  for (const Pair& parameter : parse_form(query_of(request.target))) {
    if (kFresh.found_in(parameter.name)) names.push_back(parameter.name);
  }
  return names;
}

}  // namespace faultdrill::init
