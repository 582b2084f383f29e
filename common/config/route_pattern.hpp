#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/base/url.hpp"
#include "common/config/node.hpp"

namespace faultdrill {

/// `GET /invoices/{id}`. A segment holds at most one parameter, as in `{id}.json`; a last `*` takes the rest of the
/// path; `?kind=draft&id={id}` requires query parameters; the method `*` takes any.
class RoutePattern {
 public:
  struct Piece {
    std::string prefix;
    /// Empty if the piece is all literal.
    std::string parameter;
    std::string suffix;
  };

  RoutePattern() = default;
  explicit RoutePattern(const Node& node);

  /// The decoded parameters, if the request is on this route. A GET route takes HEAD too.
  [[nodiscard]] std::optional<Pairs> match(std::string_view method, std::string_view target) const;

  struct Filled {
    std::string target;
    /// JSON, or empty for a method that takes no body.
    std::string body;
  };
  /// A request on this route. Arguments that are not its parameters become the body or the query.
  [[nodiscard]] Filled fill(const Json& arguments) const;

  [[nodiscard]] const std::string& method() const { return method_; }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::vector<Piece>& segments() const { return segments_; }
  [[nodiscard]] bool takes_rest() const { return takes_rest_; }
  [[nodiscard]] std::vector<std::string> parameters() const;
  /// Of two routes that take a request, the one with more of this wins.
  [[nodiscard]] size_t specificity() const;

 private:
  struct QueryPiece {
    std::string name;
    Piece value;
  };

  std::string text_;
  std::string method_;
  std::vector<Piece> segments_;
  std::vector<QueryPiece> query_;
  bool takes_rest_ = false;
};

}  // namespace faultdrill
