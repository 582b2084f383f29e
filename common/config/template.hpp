#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/config/node.hpp"

namespace faultdrill {

/// What a placeholder stands for.
struct Filling {
  std::string text;
  /// The text is a JSON value that is not a string, and keeps its type where it is a whole JSON value.
  bool is_json = false;
};
using Fillings = std::function<Filling(std::string_view name)>;

/// Text with `{{name}}` placeholders, parsed once. `\{{` stands for `{{`.
class Template {
 public:
  Template() = default;

  /// Each factory says how a filling is escaped, so that it stays text.
  static Template text(const Node& scalar);
  static Template shell_line(const Node& scalar);
  static Template url_target(const Node& scalar);
  static Template json(const Node& tree);

  /// Throws a located Error on a placeholder not in `names`. A name that ends in `.*` allows any ending.
  /// An environment variable must be set.
  void allow_only(const std::vector<std::string>& names) const;
  [[nodiscard]] bool uses(std::string_view name) const;
  [[nodiscard]] bool empty() const { return parts_.empty(); }

  [[nodiscard]] std::string render(const Fillings& fillings) const;

  enum class Escape : uint8_t { literal, none, url, json_string, json_value, shell, shell_in_single, shell_in_double };
  struct Part {
    /// The literal text, or the placeholder's name.
    std::string text;
    Escape escape;
    Location where;
  };
  [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }

 private:
  void append_literal(std::string_view literal);
  void append_json(const Node& node);
  void append_scalar(const Node& scalar, Escape escape);

  std::vector<Part> parts_;
};

/// For `{{env.NAME}}`.
std::optional<Filling> environment_filling(std::string_view name);

/// The name of the placeholder that is the node's whole text, or nothing.
std::string sole_placeholder(const Node& node);

struct HeaderTemplate {
  std::string name;
  Template value;
};
std::vector<HeaderTemplate> read_header_templates(const Node& map, const std::vector<std::string>& placeholders);

}  // namespace faultdrill
