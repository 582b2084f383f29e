#pragma once

#include <memory>

#include "common/history/secrets.hpp"
#include "fakebackend/router.hpp"

namespace faultdrill {

/// A request read through its route. The body is parsed at most once, when something asks.
class RequestView {
 public:
  RequestView(const HttpMessage& request, RouteMatch match);
  ~RequestView();

  [[nodiscard]] const HttpMessage& request() const { return request_; }
  [[nodiscard]] const RouteMatch& match() const { return match_; }
  [[nodiscard]] const Route& route() const { return *match_.route; }
  [[nodiscard]] const Pairs& parameters() const { return match_.parameters; }

  /// Empty if it has none.
  std::string idempotency_key();
  /// The method, path, query and body, with order, spacing, encoding and volatile fields evened out.
  std::string payload();
  /// For `{{path.*}}`, `{{query.*}}`, `{{header.*}}`, `{{body.*}}` and `{{body}}`.
  Filling filling(std::string_view name);

 private:
  /// JSON and forms as a value; anything else is discarded.
  const Json& body();
  std::string even_body();

  const HttpMessage& request_;
  RouteMatch match_;
  std::unique_ptr<Json> body_;
};

/// The headers and query parameters that say who is calling. `secrets` notices them, and any other secret.
std::string credentials_of(const HttpMessage& request, Secrets& secrets);

}  // namespace faultdrill
