#include "fakebackend/serve_file.hpp"

#include "common/config/document.hpp"

namespace faultdrill {
namespace {

const FieldTable kRouteFields{
    "a route", joined_fields({{{"match", kScalar, "The method and path, as in POST /invoices/{id}/sends."}},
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

}  // namespace

const FieldTable kServeFileFields{
    "a serve file",
    {
        {"routes", kList, "The routes. The most specific one takes a request; with none, the answer is 404.",
         &kRouteFields},
        {"refuse", kTable, "A time in which connections are refused.", &kRefusalFields},
    }};

ServeFile read_serve_file(const Node& root) {
  const Fields fields(root, kServeFileFields);
  ServeFile file{.refuse = fields.get("refuse", read_refusal)};
  for (const Node& node : fields.require("routes").items) {
    const Fields route_keys(node, kRouteFields);
    std::vector<Route> routes = read_route_fields(route_keys, route_keys.require("match"));
    routes.front().script = read_script_fields(route_keys, Script::Per::route);
    if (routes.front().script.per == Script::Per::intent) {
      route_keys.require("per").fail("serve has no driver, so it knows no intents", "use key, route or {header: NAME}");
    }
    std::ranges::move(routes, std::back_inserter(file.routes));
  }
  return file;
}

ServeFile catch_all_serve_file() {
  return read_serve_file(parse_document("the default route", R"(routes: [{match: "* /*"}])"));
}

}  // namespace faultdrill
