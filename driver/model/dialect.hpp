#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "common/base/json.hpp"

namespace faultdrill::model {

/// A message to the model, or a tool's result.
struct Said {
  std::string text;
  /// Of the call that it answers, or empty.
  std::string call_id;
  bool is_error = false;
};

/// What the scripted model needs of a request.
struct Request {
  std::vector<std::string> tools;
  /// In order, without the model's own words.
  std::vector<Said> said;
  bool forbids_calls = false;
  /// It continues a thread that the server keeps, and the tools with it.
  bool keeps_tools = false;
};

struct ToolCall {
  std::string id;
  std::string name;
  Json arguments;
};

struct Answer {
  /// Unique, because frameworks merge messages that share one.
  std::string id;
  /// As the request named it.
  std::string model;
  /// Without one, the answer is kLastWords.
  std::optional<ToolCall> call;
};

inline constexpr std::string_view kLastWords = "This is faultdrill's scripted model. It has nothing more to do.";

/// One vendor's API.
struct Dialect {
  /// How the path of a request ends.
  std::string_view path;
  Request (*read)(const Json& body);
  Json (*plain)(const Answer&);
  /// A body of server-sent events.
  std::string (*streamed)(const Answer&);
};

extern const Dialect kChatCompletions, kResponses, kMessages;

// What the dialects share.

/// The text of a string, or of a list of parts.
std::string text_of(const Json& content);
/// A request with the body's tools, whose names are at that path in each.
Request offer_of(const Json& body, std::string_view name_path);
/// A server-sent event, named by its `type` if it has one.
std::string event_of(const Json& data);

}  // namespace faultdrill::model
