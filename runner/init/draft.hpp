#pragma once

#include <map>
#include <nlohmann/json.hpp>

#include "common/base/json.hpp"
#include "common/config/values.hpp"

// What `init` finds out, on its way to the stack file.
namespace faultdrill::init {

/// Orders routes so that those which differ only in their parameters' names are equal.
struct ByShape {
  bool operator()(const std::string& left, const std::string& right) const;
};
/// Routes and their answers as a stack file gives them, such as `{"json": []}`. Null is the default answer.
using Answers = std::map<std::string, Json, ByShape>;

struct Lookup {
  std::string route;
  Json found;
  Json missing;

  [[nodiscard]] Json answer_if_missing() const;
};

struct ToolDraft {
  std::string name;
  /// With placeholders.
  Json arguments;
  std::string route;
  Effect effect{};
  Json respond;
  std::string idempotency;
  std::vector<std::string> volatile_fields;
  Lookup lookup;
  /// Whether a request on its route could be told from another call's.
  bool carries_token = false;
  /// The other routes that a call reaches.
  Answers steps;
  /// Why it goes in as a comment, and what to do about it; or empty.
  std::string left_out;
};

struct Draft {
  std::vector<ToolDraft> tools;
  /// What is reached beside the tools' own routes.
  Answers routes;
};

}  // namespace faultdrill::init
