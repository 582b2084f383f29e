#pragma once

#include <filesystem>

#include "fakebackend/route.hpp"

namespace faultdrill {

/// The operations of an OpenAPI 3.0 or 3.1 file, as routes with healthy answers. Without a file there are none.
class OpenApi {
 public:
  OpenApi() = default;
  /// Throws a located Error.
  OpenApi(const Node& root, const std::filesystem::path& file);

  /// The route of the operation that the node names by its id, or else the node.
  [[nodiscard]] Node route_named(const Node& name) const;
  /// Gives a route the answer of its operation, if there is one, and its other base paths. Throws an Error at
  /// `where` if that answer cannot be made.
  void describe(Route& route, const Node& where) const;
  /// A route for each operation that those in `listed` leave over. Its `tool` is the operation's id, if it is faulted.
  [[nodiscard]] std::vector<Route> other_routes(const std::vector<Route>& listed, Role role) const;

 private:
  struct Operation {
    std::string id;
    /// Of its servers, and then the empty one.
    std::vector<std::string> bases;
    /// One for each base.
    std::vector<RoutePattern> routes;
    const Json* object = nullptr;
  };

  void add_path(const Node& path);
  void set_answer(Route& route, const Operation& operation) const;

  std::shared_ptr<const Json> document_;
  std::vector<Operation> operations_;
};

/// The `openapi` key of a stack file or a serve file.
inline constexpr Field kOpenApiField{"openapi", kScalar, "An OpenAPI 3.0 or 3.1 file, for routes and healthy answers."};
OpenApi read_openapi(const Fields& fields, const std::filesystem::path& folder);

}  // namespace faultdrill
