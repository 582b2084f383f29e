#include "fakebackend/openapi/openapi.hpp"

#include <nlohmann/json.hpp>

#include "common/base/files.hpp"
#include "common/config/document.hpp"
#include "common/config/schema_parts.hpp"
#include "fakebackend/openapi/bundle.hpp"
#include "fakebackend/openapi/described_answer.hpp"

namespace faultdrill {
namespace {

std::string base_path(const Json& server) {
  std::string url = json_text(json_member(server, "url"));
  for (const auto& [name, variable] : json_member(server, "variables").items())
    replace_all(url, "{" + name + "}", json_text(json_member(variable, "default")));
  if (const size_t host = url.find("//"); host != std::string::npos) url.erase(0, host + 2);
  url.erase(0, url.find('/'));
  return url.erase(url.find_last_not_of('/') + 1);
}

/// The stack may add a base path to the backend's URL, or take that URL for the whole of the server's.
std::vector<std::string> bases_of(const Json& operation, const Json& path, const Json& document) {
  const Json& owner = operation.contains("servers") ? operation : (path.contains("servers") ? path : document);
  std::vector<std::string> bases;
  for (const Json& server : json_member(owner, "servers")) {
    if (std::string base = base_path(server); std::ranges::count(bases, base) == 0) bases.push_back(std::move(base));
  }
  if (std::ranges::count(bases, "") == 0) bases.emplace_back();
  return bases;
}

/// As a route can say it: a segment such as `{from}...{to}` becomes one parameter.
std::string as_route_path(std::string_view path) {
  std::vector<std::string> segments;
  for (const std::string_view written : split(path.substr(0, path.find('#')), '/')) {
    std::string& segment = segments.emplace_back(written);
    if (const size_t first = segment.find('}'); first != segment.rfind('}'))
      segment.erase(first, segment.rfind('}') - first);
    if (segment.starts_with(':')) segment.replace(0, 1, "%3A");
  }
  return join(segments, "/");
}

Node text_at(const Location& where, std::string text) {
  Node node = scalar_node(std::move(text));
  node.where = where;
  return node;
}

std::string_view target_of(const RoutePattern& route) {
  return std::string_view(route.text()).substr(route.method().size() + 1);
}

}  // namespace

OpenApi::OpenApi(const Node& root, const std::filesystem::path& file)
    : document_(std::make_shared<const Json>(bundle_description(root, file))) {
  if (const Node* paths = root.find("paths")) {
    for (const Node& path : paths->items) {
      if (!path.key.starts_with("x-")) add_path(path);
    }
  }
  if (operations_.empty()) root.fail("this OpenAPI file has no operation", "list them under paths");
}

void OpenApi::add_path(const Node& path) {
  const Json& item = dereferenced(json_member(json_member(*document_, "paths"), path.key), *document_);
  for (const std::string_view method : name_list("get", "head", "post", "put", "patch", "delete", "options")) {
    const Json& object = dereferenced(json_member(item, method), *document_);
    if (!object.is_object()) continue;
    Operation operation{json_text(json_member(object, "operationId")), bases_of(object, item, *document_), {}, &object};
    for (const std::string& base : operation.bases)
      operation.routes.emplace_back(text_at(path.key_where, upper(method) + " " + as_route_path(base + path.key)));
    operations_.push_back(std::move(operation));
  }
}

Node OpenApi::route_named(const Node& name) const {
  const auto named = std::ranges::find(operations_, name.text, &Operation::id);
  if (named != operations_.end() && !name.text.empty()) return text_at(name.where, named->routes.front().text());
  if (operations_.empty() || contains(name.text, "/")) return name;
  std::vector<std::string> ids;
  for (const Operation& operation : operations_) ids.push_back(operation.id);
  name.fail("the OpenAPI file has no operation with this id",
            "the nearest is \"" + nearest(name.text, ids) + "\"; or write a route, as in GET /invoices/{id}");
}

void OpenApi::describe(Route& route, const Node& where) const {
  const std::string target(target_of(route.match));
  const Operation* best = nullptr;
  size_t base = 0;
  for (const Operation& operation : operations_) {
    for (size_t each = 0; each < operation.routes.size(); ++each) {
      if (!operation.routes[each].match(route.match.method(), target)) continue;
      if (best && best->routes[base].specificity() >= operation.routes[each].specificity()) continue;
      best = &operation;
      base = each;
    }
  }
  if (!best) return;
  for (const std::string& other : best->bases) {
    if (other == best->bases[base] || !target.starts_with(best->bases[base] + "/")) continue;
    route.aliases.emplace_back(
        text_at(where.where, route.match.method() + " " + other + target.substr(best->bases[base].size())));
  }
  const auto [status, response] = healthy_response(*best->object);
  if (route.respond.has_body()) {
    if (route.respond.status == 0 && status_has_body(status)) route.respond.status = status;
    return;
  }
  const std::string broken = response ? find_broken_reference(*response, *document_) : "";
  if (!broken.empty()) {
    where.fail("the answer of this operation refers to " + broken + ", which is not there",
               "mend the OpenAPI file (URLs are not fetched), or give the answer under respond");
  }
  set_answer(route, *best);
}

void OpenApi::set_answer(Route& route, const Operation& operation) const {
  // Made on first use, since a run needs few of a large file's answers.
  route.described = std::async(std::launch::deferred, [document = document_, object = operation.object,
                                                       parameters = route.match.parameters(), role = route.role] {
    return described_answer(*object, *document, parameters, role == Role::attempt);
  });
}

std::vector<Route> OpenApi::other_routes(const std::vector<Route>& listed, Role role) const {
  std::vector<Route> routes;
  for (const Operation& operation : operations_) {
    // The operation's own route would be more specific than one with a `*`, and take its requests.
    const auto covers = [&](const Route& route) {
      const auto takes = [&](const RoutePattern& own) {
        return route.match.match(own.method(), target_of(own)).has_value();
      };
      return route.role == Role::attempt && contains(route.match.text(), "*") &&
             std::ranges::any_of(operation.routes, takes);
    };
    if (std::ranges::any_of(listed, covers)) continue;
    Route& route = routes.emplace_back(Route{.match = operation.routes.front(), .role = role});
    route.aliases.assign(operation.routes.begin() + 1, operation.routes.end());
    if (role == Role::attempt) route.tool = operation.id;
    set_answer(route, operation);
  }
  return routes;
}

OpenApi read_openapi(const Fields& fields, const std::filesystem::path& folder) {
  const Node* given = fields.find(kOpenApiField.name);
  if (!given) return {};
  const std::filesystem::path file = (folder / given->text).lexically_normal();
  if (!may_exist(file))
    given->fail("there is no file " + file.string(),
                "give a path, which starts at this file's folder; URLs are not fetched");
  return {load_document(file), file};
}

}  // namespace faultdrill
