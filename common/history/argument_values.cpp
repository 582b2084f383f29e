#include "common/history/argument_values.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/base/text.hpp"

namespace faultdrill {
namespace {

constexpr size_t kMostValues = 32;
/// Longer values are cut to this, and then need not end with a word.
constexpr size_t kLongestValue = 200;
constexpr size_t kShortestStriking = 5;

void for_each_leaf(const Json& value, const std::string& path, const auto& visit) {
  if (value.is_string() || value.is_number()) return visit(path, json_text(value));
  if (!value.is_structured()) return;
  for (const auto& [key, item] : value.items()) for_each_leaf(item, std::string(path).append(".").append(key), visit);
}

bool is_in_word(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return std::isalnum(byte) != 0 || byte >= 0x80 || letter == '-' || letter == '_';
}

/// `inv-1` is not in `inv-12`.
bool holds_whole(std::string_view text, std::string_view value) {
  for (size_t start = text.find(value); start != std::string_view::npos; start = text.find(value, start + 1)) {
    const size_t end = start + value.size();
    const bool ends = end == text.size() || !is_in_word(text[end]) || value.size() == kLongestValue;
    if (ends && (start == 0 || !is_in_word(text[start - 1]))) return true;
  }
  return false;
}

bool is_striking_value(const Pair* value) { return value->value.size() >= kShortestStriking; }

}  // namespace

Pairs argument_values(const Json& arguments) {
  Pairs values;
  for_each_leaf(arguments, "", [&](const std::string& path, std::string_view text) {
    if (!trim(text).empty() && values.size() < kMostValues)
      values.push_back({path, lower(trim(text).substr(0, kLongestValue))});
  });
  return values;
}

std::string searchable_text(std::string_view target, std::string_view body) {
  std::string text = percent_decoded(path_of(target));
  const auto append = [&](std::string_view /*name*/, std::string_view value) { text.append("\n").append(value); };
  for (const auto& [name, value] : parse_form(query_of(target))) append(name, value);
  if (const Json json = parse_json(body); !json.is_discarded()) {
    for_each_leaf(json, "", append);
  } else {
    append("", body);
    for (const auto& [name, value] : parse_form(body)) append(name, value);
  }
  return lower(text);
}

Likeness::Likeness(const Pairs& values, std::string_view searchable) {
  for (const Pair& value : values) (holds_whole(searchable, value.value) ? seen_ : unseen_).push_back(&value);
}

bool Likeness::has_any() const { return !seen_.empty(); }

bool Likeness::is_striking() const { return std::ranges::any_of(seen_, is_striking_value); }

// A value that only this call has may be the stack's default, so the other call must also miss one of its own.
bool Likeness::contradicts(const Likeness& other) const {
  return std::ranges::any_of(seen_, [&](const Pair* own) {
    const auto has_its_name = [&](const Pair* theirs) { return theirs->name == own->name; };
    const auto has_its_value = [&](const Pair* theirs) { return theirs->value == own->value; };
    return std::ranges::any_of(other.unseen_, has_its_name) ||
           (is_striking_value(own) && std::ranges::none_of(other.seen_, has_its_value) &&
            std::ranges::any_of(other.unseen_, is_striking_value));
  });
}

}  // namespace faultdrill
