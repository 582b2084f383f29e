#include "fakebackend/serve_file.hpp"

#include <set>

#include "common/config/document.hpp"
#include "fakebackend/openapi/openapi.hpp"

namespace faultdrill {
namespace {

// The others need MCP, or traffic and faults in an order that only a scenario keeps.
const std::vector<std::string> kChecks{"bounded-attempts", "no-duplicate-effects", "reconciles-lost-writes",
                                       "truthful-outcome", "faithful-retries",     "honors-retry-after",
                                       "backs-off",        "meets-deadline",       "retries-only-transient"};

const FieldTable kRouteFields{
    "a route", joined_fields({{{"match", kScalar, "The method and path, as in POST /invoices/{id}/sends."},
                               {"name", kScalar, "What the control API and verdicts call it. Default: its match."},
                               {"promises", kTable, "Promises for this route, over the file's.", &kPromiseFields}},
                              route_fields(),
                              script_fields()})};

const FieldTable kRefusalFields{"refuse",
                                {
                                    {"after", kScalar, "When it begins, from the start. Default: at once."},
                                    {"for", kScalar, "How long it lasts. Default: to the end."},
                                }};

ServeFile::Refusal read_refusal(const Node& node) {
  const Fields fields(node, kRefusalFields);
  ServeFile::Refusal refusal;
  fields.read("after", refusal.after, read_duration);
  fields.read("for", refusal.lasts, read_duration);
  return refusal;
}

std::vector<std::string> read_checks(const Node& node) {
  std::vector<std::string> checks;
  for (const Node& item : node.as_list()) {
    if (std::ranges::count(kChecks, checks.emplace_back(lower(read_text(item)))) == 0)
      item.fail("serve has no check \"" + item.text + "\"", suggestion(item.text, kChecks));
  }
  return checks;
}

Node promises_in(const Fields& fields) {
  const Node* given = fields.find("promises");
  return given ? *given : Node{.kind = Node::Kind::map};
}

void add_route(ServeFile& file, const Fields& fields, const Node& shared_promises, const OpenApi& api) {
  std::vector<Route> routes = read_route_fields(fields, fields.require("match"), api);
  Route& route = routes.front();
  route.script = read_script_fields(fields, Script::Per::route);
  const std::string& match = fields.require("match").text;
  const std::string name = fields.get("name", read_text).value_or(contains(match, " /") ? route.match.text() : match);
  if (fields.find("name") && (name.empty() || std::ranges::count(file.routes, name, &Route::tool) > 0))
    fields.require("name").fail("each route needs a name of its own");

  const Node written = merged(shared_promises, promises_in(fields));
  const Promises promises = read_promises(written);
  if (route.effect || route.match.method() != "*") {
    file.tools.push_back({name, route.effect.value_or(effect_of_method(route.match.method())), route.match.text(),
                          route.idempotency, promises, written});
  }
  for (Route& each : routes) each.tool = name;
  std::ranges::move(routes, std::back_inserter(file.routes));
}

/// Makes each operation a route that can be faulted.
void add_operations(ServeFile& file, const OpenApi& api, const Node& promises) {
  std::set<std::string> names{""};
  file.routes = api.other_routes({}, Role::attempt);
  for (Route& route : file.routes) {
    if (!names.insert(route.tool).second) route.tool = route.match.text();
    route.idempotency = kUsualIdempotency;
    file.tools.push_back({route.tool, effect_of_method(route.match.method()), route.match.text(), route.idempotency,
                          read_promises(promises), promises});
  }
}

bool is_openapi(const Node& root) {
  return root.find("swagger") || (root.find("openapi") && (root.find("info") || root.find("paths")));
}

}  // namespace

const FieldTable kServeFileFields{
    "a serve file",
    {
        {"routes", kList, "The routes. The most specific one takes a request; with none, the answer is 404.",
         &kRouteFields},
        kOpenApiField,
        {"refuse", kTable, "A time in which connections are refused.", &kRefusalFields},
        {"promises", kTable, "What the client says it does. Calls marked through the control API are held to them.",
         &kPromiseFields},
        {"checks", kScalar | kList, "The checks in a verdict. Default: all that the backend's view allows."},
    }};

ServeFile read_serve_file(const Node& root, const std::filesystem::path& path) {
  if (const Node* named = root.find("openapi"); named && path.empty())
    named->key_where.fail("an OpenAPI file is read only at the start", "give it to faultdrill serve");
  if (is_openapi(root)) {
    ServeFile file{.checks = kChecks};
    add_operations(file, OpenApi(root, path), {.kind = Node::Kind::map});
    return file;
  }
  const Fields fields(root, kServeFileFields);
  ServeFile file{.refuse = fields.get("refuse", read_refusal),
                 .checks = fields.get("checks", read_checks).value_or(kChecks)};
  const Node promises = promises_in(fields);
  const OpenApi api = read_openapi(fields, path.parent_path());
  if (fields.find("openapi") && !fields.find("routes")) {
    add_operations(file, api, promises);
    return file;
  }
  for (const Node& node : fields.require("routes").items) add_route(file, Fields(node, kRouteFields), promises, api);
  std::ranges::move(api.other_routes(file.routes, Role::support), std::back_inserter(file.routes));
  return file;
}

ServeFile catch_all_serve_file() {
  return read_serve_file(parse_document("the default route", R"(routes: [{match: "* /*"}])"));
}

}  // namespace faultdrill
