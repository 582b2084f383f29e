#pragma once

#include "common/config/template.hpp"

namespace faultdrill {

/// One piece of an answer that streams: a server-sent event, or a plain chunk.
class EventTemplate {
 public:
  /// Text or JSON as its data, or a map with `data` and any of `event`, `id` and `retry`.
  static EventTemplate event(const Node& node, const std::vector<std::string>& placeholders);
  /// Text as it is, or JSON on a line of its own.
  static EventTemplate chunk(const Node& node, const std::vector<std::string>& placeholders);

  [[nodiscard]] std::string render(const Fillings& fillings) const;
  [[nodiscard]] std::string_view content_type() const;

 private:
  enum class Kind : uint8_t { event, text, json_line };

  Kind kind_{};
  std::vector<HeaderTemplate> fields_;
  Template data_;
};

}  // namespace faultdrill
