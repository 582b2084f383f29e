#include "common/config/values.hpp"

#include <fmt/format.h>

#include <cmath>

namespace faultdrill {
namespace {

constexpr int kLargestCount = 100'000'000;

[[noreturn]] void fail_as(const Node& node, std::string_view wanted, std::string_view hint = {}) {
  node.fail(fmt::format("\"{}\" is not {}", node.text, wanted), hint);
}

std::optional<double> parse_positive(std::string_view text) {
  const auto value = parse_number<double>(trim(text));
  return value && std::isfinite(*value) && *value > 0 ? value : std::nullopt;
}

}  // namespace

std::string read_text(const Node& node) {
  if (!node.is_scalar()) node.fail(node.is_null() ? "a value is missing here" : "expected a single value");
  return node.text;
}

std::vector<std::string> read_texts(const Node& node) {
  std::vector<std::string> texts;
  for (const Node& item : node.as_list()) texts.push_back(read_text(item));
  return texts;
}

bool read_flag(const Node& node) {
  const std::string text = lower(read_text(node));
  if (text == "true" || text == "yes" || text == "on") return true;
  if (text == "false" || text == "no" || text == "off") return false;
  fail_as(node, "true or false");
}

int read_integer(const Node& node, int least, int most) {
  const auto value = parse_number<double>(trim(read_text(node)));
  if (!value || *value != std::floor(*value) || *value < least || *value > most) {
    fail_as(node, fmt::format("a whole number from {} to {}", least, most));
  }
  return static_cast<int>(*value);
}

int read_count(const Node& node) { return read_integer(node, 1, kLargestCount); }

double read_positive(const Node& node) {
  if (const auto value = parse_positive(read_text(node))) return *value;
  fail_as(node, "a number above 0", "write it as in 2 or 1.5");
}

double read_ratio(const Node& node) {
  const std::string text = read_text(node);
  const bool is_percent = text.ends_with('%');
  const double ratio =
      parse_number<double>(trim(text.substr(0, text.size() - is_percent))).value_or(-1) / (is_percent ? 100 : 1);
  if (!(ratio >= 0 && ratio <= 1)) fail_as(node, "a share from 0 to 1", "write it as in 0.5 or 50%");
  return ratio;
}

int read_status(const Node& node) { return read_integer(node, 200, 599); }

Duration read_duration(const Node& node) {
  const auto duration = parse_duration(read_text(node));
  if (!duration) fail_as(node, "a duration", "give it a unit, as in 250ms, 2s, 15m or PT15M");
  if (*duration > kLongestDuration) fail_as(node, "within the limit of 365 days");
  return *duration;
}

Duration read_positive_duration(const Node& node) {
  const Duration duration = read_duration(node);
  if (duration <= 0s) fail_as(node, "a duration above 0");
  return duration;
}

Rate read_rate(const Node& node) {
  const std::string text = read_text(node);
  if (const auto parts = split(text, '/'); parts.size() == 2) {
    const auto count = parse_positive(parts[0]);
    auto period = parse_duration(parts[1]);
    if (!period) period = parse_duration(fmt::format("1{}", parts[1]));
    if (count && *count <= kLargestCount && period && *period > 0s) return {*count, *period};
  }
  fail_as(node, "a rate", "write a count and a period, as in 50/60s or 10/s");
}

std::vector<std::string> read_failure_kinds(const Node& node) {
  std::vector<std::string> kinds;
  for (const Node& item : node.as_list()) {
    const std::string text = lower(read_text(item));
    if (text == "5xx") {
      kinds.insert(kinds.end(), {"500", "502", "503", "504"});
    } else if (const int status = parse_number<int>(text).value_or(0);
               text == "reset" || text == "timeout" || (status >= 400 && status < 600)) {
      kinds.push_back(text);
    } else {
      fail_as(item, "a kind of failure", "write a status from 400 to 599, 5xx, reset or timeout");
    }
  }
  return kinds;
}

std::string read_header_name(const Node& node) {
  const auto is_token = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || contains("!#$%&'*+-.^_`|~", std::string(1, static_cast<char>(letter)));
  };
  if (node.key.empty() || !std::ranges::all_of(node.key, is_token)) {
    node.key_where.fail("this is not a header name", "use letters, digits and hyphens");
  }
  return node.key;
}

const FieldTable kRateLimitFields{"a rate limit",
                                  {
                                      {"rate", kScalar, "Requests for each period, as in 50/60s."},
                                      {"burst", kScalar, "The bucket's size. Default: the rate's count."},
                                      {"kind", kScalar, "bucket (default) or window, which slides."},
                                  }};

constexpr auto names_of(RateLimiter::Kind /*tag*/) { return name_list("bucket", "window"); }

RateLimiter::Options read_rate_limit(const Node& node) {
  RateLimiter::Options options;
  options.rate = read_rate(node.is_scalar() ? node : Fields(node, kRateLimitFields).require("rate"));
  options.burst = std::max(1.0, options.rate.count);
  if (node.is_scalar()) return options;
  const Fields fields(node, kRateLimitFields);
  fields.read("burst", options.burst, read_count);
  fields.read("kind", options.kind, read_enum<RateLimiter::Kind>);
  return options;
}

Effect effect_of_method(std::string_view method) {
  if (method == "GET" || method == "HEAD" || method == "OPTIONS") return Effect::read;
  return method == "PUT" || method == "DELETE" ? Effect::idempotent : Effect::write;
}

}  // namespace faultdrill
