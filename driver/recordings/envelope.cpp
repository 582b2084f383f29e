#include "driver/recordings/envelope.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "common/base/pattern.hpp"

namespace faultdrill::recordings {
namespace {

// In lower case and without punctuation, the most telling first.
constexpr auto kConversationNames = name_list("conversationid", "conversation", "threadid", "chatid", "sessionid",
                                              "mcpsessionid", "session", "thread", "connectionid", "connection");
constexpr auto kTimeNames = name_list("timestamp", "timestampms", "ts", "tsms", "starttime", "startedat", "time",
                                      "timems", "t", "tms", "datetime", "createdat", "created");

std::string plain_name(std::string_view key) {
  std::string name = lower(key);
  std::erase_if(name, [](char letter) { return letter == '_' || letter == '-' || letter == '.' || letter == '@'; });
  return name;
}

/// The size of a time since 1970 shows its unit.
std::optional<Time> read_time(const Json& value, bool in_milliseconds) {
  constexpr double kLatestInSeconds = 1e11;
  const std::optional<double> number = parse_number<double>(json_text(value));
  if (!number || !std::isfinite(*number)) return find_time(json_text(value));
  double seconds = in_milliseconds ? *number / 1000 : *number;
  while (seconds > kLatestInSeconds) seconds /= 1000;
  return from_seconds(seconds);
}

}  // namespace

std::optional<Time> find_time(std::string_view text) {
  static const Pattern kTime(
      R"((\d{4})[-/](\d\d)[-/](\d\d)[T ](\d\d):(\d\d):(\d\d)(?:[.,](\d+))?(?: ?([+-])(\d\d):?(\d\d))?)");
  const std::vector<std::string> groups = kTime.search(text);
  if (groups.empty()) return std::nullopt;
  const auto number = [&](size_t group) { return parse_number<int>(groups[group]).value_or(0); };
  using namespace std::chrono;
  const sys_days date = year(number(1)) / number(2) / number(3);
  const minutes zone = (hours(number(9)) + minutes(number(10))) * (groups[8] == "-" ? -1 : 1);
  return date.time_since_epoch() + hours(number(4)) + minutes(number(5)) + seconds(number(6)) - zone +
         from_seconds(parse_number<double>("0." + groups[7] + "0").value_or(0));
}

void read_envelope(const Json& object, Scope& scope) {
  if (const auto metadata = object.find("metadata"); metadata != object.end() && metadata->is_object())
    read_envelope(*metadata, scope);
  const auto* best_conversation = kConversationNames.end();
  const auto* best_time = kTimeNames.end();
  for (const auto& [key, value] : object.items()) {
    if (!value.is_string() && !value.is_number()) continue;
    const std::string name = plain_name(key);
    if (const auto* rank = std::ranges::find(kConversationNames, name); rank < best_conversation) {
      best_conversation = rank;
      scope.conversation = key_of(json_text(value));
    }
    // A model's `created` is in whole seconds, and on another clock than the log's.
    const auto* rank = std::ranges::find(kTimeNames, name);
    if (rank >= best_time || (name.starts_with("created") && scope.time && !object.contains("role"))) continue;
    if (const auto time = read_time(value, name.ends_with("ms"))) {
      best_time = rank;
      scope.time = time;
    }
  }
}

}  // namespace faultdrill::recordings
