#include "fakebackend/route.hpp"

#include "fakebackend/openapi/openapi.hpp"

namespace faultdrill {
namespace {

constexpr Field kFound{"found", kTable,
                       "The lookup's answer if the write has committed. Default: the write's own answer.",
                       &kAnswerFields};
constexpr Field kMissing{"missing", kTable, "The lookup's answer if it has not. Default: 404.", &kAnswerFields};
constexpr Field kRespond{"respond", kTable, "The healthy answer. Default: 200 with a small JSON body.", &kAnswerFields};

const FieldTable kLookupFields{"a lookup",
                               {{"match", kScalar, "The route, as in GET /invoices/{id}/sends."}, kFound, kMissing}};

Route read_lookup(const Node& node, const Fields& beside, const OpenApi& api) {
  Route lookup{.role = Role::lookup};
  const auto read_answers = [&](const Fields& fields) {
    fields.read("found", lookup.respond, read_answer);
    fields.read("missing", lookup.missing, read_answer);
  };
  read_answers(beside);
  if (node.is_map()) read_answers(Fields(node, kLookupFields));
  lookup.match = RoutePattern(api.route_named(node.is_map() ? Fields(node, kLookupFields).require("match") : node));
  api.describe(lookup, node);
  // An empty list, say, is a successful answer.
  if (lookup.missing.body && lookup.missing.status == 0) lookup.missing.status = 200;
  return lookup;
}

void require_known_parameters(const Answer& answer, const RoutePattern& pattern) {
  if (!answer.body) return;
  const std::vector<std::string> known = pattern.parameters();
  for (const Template::Part& part : answer.body->parts()) {
    if (part.escape == Template::Escape::literal || !part.text.starts_with("path.")) continue;
    const std::string name = part.text.substr(part.text.find('.') + 1);
    if (std::ranges::count(known, name) == 0)
      part.where.fail(pattern.text() + " has no {" + name + "}", suggestion(name, known));
  }
}

}  // namespace

std::vector<Field> route_fields() {
  return {
      kRespond,
      {"effect", kScalar, "read, idempotent or write. Default: by the method."},
      {"idempotency", kScalar,
       "The header or body field that the real backend deduplicates on, or none. Default: Idempotency-Key."},
      {"volatile", kScalar | kList, "Query parameters and body fields that may differ between retries."},
      {"lookup", kScalar | kTable, "A route that says whether the write has committed.", &kLookupFields},
      kFound,
      kMissing,
  };
}

std::vector<Route> read_route_fields(const Fields& fields, const Node& pattern, const OpenApi& api) {
  Route route{.match = RoutePattern(api.route_named(pattern)), .idempotency = std::string(kUsualIdempotency)};
  fields.read("respond", route.respond, read_answer);
  fields.read("effect", route.effect, read_enum<Effect>);
  fields.read("idempotency", route.idempotency, read_text);
  fields.read("volatile", route.volatile_fields, read_texts);
  if (lower(route.idempotency) == "none" || lower(route.idempotency) == "false") route.idempotency.clear();
  require_known_parameters(route.respond, route.match);

  api.describe(route, pattern);

  const Node* lookup = fields.find("lookup");
  route.has_lookup = lookup != nullptr;
  if (lookup) {
    std::vector<Route> both{route, read_lookup(*lookup, fields, api)};
    both.back().idempotency = route.idempotency;
    return both;
  }
  for (const std::string_view name : {"found", "missing"}) {
    if (const Node* answer = fields.find(name))
      answer->key_where.fail("this goes with \"lookup\"", "add the lookup's route");
  }
  return {route};
}

const FieldTable kSupportRouteFields{"a supporting route",
                                     {{"match", kScalar, "The route, as in POST /oauth/token."}, kRespond}};

Route read_support_route(const Node& node, const OpenApi& api) {
  Route route{.role = Role::support};
  if (node.is_scalar()) {
    route.match = RoutePattern(api.route_named(node));
  } else {
    const Fields fields(node, kSupportRouteFields);
    route.match = RoutePattern(api.route_named(fields.require("match")));
    fields.read("respond", route.respond, read_answer);
    route.answers_itself = fields.find("respond") != nullptr;
    require_known_parameters(route.respond, route.match);
  }
  api.describe(route, node);
  return route;
}

Route read_support_route(const Node& node) { return read_support_route(node, OpenApi()); }

}  // namespace faultdrill
