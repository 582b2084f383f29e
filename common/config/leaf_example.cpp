#include "common/config/leaf_example.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "common/base/error.hpp"
#include "common/base/pattern.hpp"
#include "common/base/text.hpp"
#include "common/config/schema_parts.hpp"

namespace faultdrill {
namespace {

constexpr double kLongestString = 1 << 16;
constexpr double kLargest = 9e15;

const std::map<std::string, std::string, std::less<>> kFormats{
    {"byte", "ZXhhbXBsZQ=="},
    {"date", "2026-01-15"},
    {"date-time", "2026-01-15T09:30:00Z"},
    {"decimal", "1.00"},
    {"duration", "PT1H"},
    {"email", "user@example.com"},
    {"hostname", "example.com"},
    {"idn-email", "user@example.com"},
    {"idn-hostname", "example.com"},
    {"int32", "1"},
    {"int64", "1"},
    {"ipv4", "192.0.2.1"},
    {"ipv6", "2001:db8::1"},
    {"iri", "https://example.com/"},
    {"json-pointer", "/example"},
    {"relative-json-pointer", "0"},
    {"time", "09:30:00Z"},
    {"uint64", "1"},
    {"uri", "https://example.com/"},
    {"url", "https://example.com/"},
    {"uuid", "3f2b8c1e-7a4d-4e9b-8c6f-1d2e3a4b5c6d"},
};

double number_or(const Json& schema, std::string_view keyword, double otherwise) {
  return parse_number<double>(json_text(json_member(schema, keyword))).value_or(otherwise);
}

/// An exclusive bound is a flag in draft 4, and a number of its own later.
bool is_excluded(double value, const Json& schema, std::string_view bound, std::string_view exclusive) {
  return value == number_or(schema, json_member(schema, exclusive) == true ? bound : exclusive, NAN);
}

double least_of(const Json& schema) {
  return std::max(number_or(schema, "minimum", -HUGE_VAL), number_or(schema, "exclusiveMinimum", -HUGE_VAL));
}

double most_of(const Json& schema) {
  return std::min(number_or(schema, "maximum", HUGE_VAL), number_or(schema, "exclusiveMaximum", HUGE_VAL));
}

bool fits_number(double value, const Json& schema) {
  const double step = number_or(schema, "multipleOf", 0);
  return value >= least_of(schema) && value <= most_of(schema) &&
         !is_excluded(value, schema, "minimum", "exclusiveMinimum") &&
         !is_excluded(value, schema, "maximum", "exclusiveMaximum") &&
         (step <= 0 || value / step == std::round(value / step)) &&
         (schema["type"] != "integer" || value == std::round(value));
}

Json number_example(const Json& schema) {
  const double step = number_or(schema, "multipleOf", 1);
  const double near = std::min(std::max(1.0, least_of(schema)), most_of(schema));
  double value = (least_of(schema) + most_of(schema)) / 2;
  for (const double steps : {0, 1, -1, 2, -2, 3, -3}) {
    const double candidate = (std::ceil(near / step) + steps) * step;
    if (!fits_number(candidate, schema)) continue;
    value = candidate;
    break;
  }
  if (!std::isfinite(value)) value = near;
  return value == std::round(value) && std::abs(value) < kLargest ? Json(static_cast<int64_t>(value)) : Json(value);
}

bool fits_string(const std::string& text, const Json& schema) {
  const auto length =
      static_cast<double>(std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0) != 0x80; }));
  if (length < number_or(schema, "minLength", 0) || length > number_or(schema, "maxLength", HUGE_VAL)) return false;
  try {
    return !schema.contains("pattern") || schema_pattern(json_text(schema["pattern"])).found_in(text);
  } catch (const Error&) {
    // Another dialect's pattern says nothing against the text.
    return true;
  }
}

std::string string_example(const Json& schema) {
  const auto format = kFormats.find(json_text(json_member(schema, "format")));
  std::string text = format == kFormats.end() ? "example" : format->second;
  const double shortest = std::clamp(number_or(schema, "minLength", 0), 0.0, kLongestString);
  const double longest = std::max(shortest, number_or(schema, "maxLength", kLongestString));
  text.resize(static_cast<size_t>(std::clamp(static_cast<double>(text.size()), shortest, longest)), 'x');
  constexpr size_t kMostStretch = 256;
  for (size_t stretch = 0; stretch <= kMostStretch && !fits_string(text, schema); ++stretch)
    text = pattern_example(json_text(json_member(schema, "pattern")), stretch);
  return text;
}

}  // namespace

Json leaf_example(const Json& schema) {
  return schema["type"] == "string" ? Json(string_example(schema)) : number_example(schema);
}

bool fits_leaf(const Json& value, const Json& schema) {
  if (value.is_string()) return fits_string(json_text(value), schema);
  return !value.is_number() || fits_number(value.get<double>(), schema);
}

}  // namespace faultdrill
