#pragma once

#include <string>
#include <vector>

#include "common/base/names.hpp"
#include "common/base/rate.hpp"
#include "common/base/time.hpp"
#include "common/config/fields.hpp"

// Readers of single values. Each throws a located Error that shows a good value.
namespace faultdrill {

std::string read_text(const Node& node);
std::vector<std::string> read_texts(const Node& node);
bool read_flag(const Node& node);
int read_integer(const Node& node, int least, int most);
/// A whole number from 1.
int read_count(const Node& node);
/// A number above 0.
double read_positive(const Node& node);
/// `0.5` or `50%`.
double read_ratio(const Node& node);
int read_status(const Node& node);
Duration read_duration(const Node& node);
Duration read_positive_duration(const Node& node);
/// `50/60s` or `10/s`.
Rate read_rate(const Node& node);
/// Statuses, `reset` and `timeout`. `5xx` stands for 500, 502, 503 and 504.
std::vector<std::string> read_failure_kinds(const Node& node);
std::string read_header_name(const Node& node);

extern const FieldTable kRateLimitFields;
RateLimiter::Options read_rate_limit(const Node& node);

template <NamedEnum Enum>
Enum read_enum(const Node& node) {
  const std::string text = read_text(node);
  if (const auto value = enum_named<Enum>(text)) return *value;
  constexpr auto kNames = names_of(Enum{});
  node.fail("unknown value \"" + text + "\"", suggestion(text, {kNames.begin(), kNames.end()}));
}

template <NamedEnum Enum>
std::vector<Enum> read_enums(const Node& node) {
  std::vector<Enum> values;
  for (const Node& item : node.as_list()) values.push_back(read_enum<Enum>(item));
  return values;
}

/// How a backend states a wait: `Retry-After` as seconds or as a date, or the header `retry-after-ms`.
enum class RetryAfterForm : uint8_t { seconds, date, ms };
constexpr auto names_of(RetryAfterForm /*tag*/) { return name_list("seconds", "date", "ms"); }

enum class Effect : uint8_t { read, idempotent, write };
constexpr auto names_of(Effect /*tag*/) { return name_list("read", "idempotent", "write"); }
Effect effect_of_method(std::string_view method);

enum class Protocol : uint8_t { mcp_stdio, mcp_http, http, agent };
constexpr auto names_of(Protocol /*tag*/) { return name_list("mcp-stdio", "mcp-http", "http", "agent"); }

}  // namespace faultdrill
