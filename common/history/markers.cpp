#include "common/history/markers.hpp"

#include <algorithm>
#include <set>

namespace faultdrill {
namespace {

constexpr std::string_view kStart = "fdstart";
constexpr std::string_view kEnd = "fdend";
// Without a last letter, a marker cut inside its number would read as another's.
constexpr char kLast = 'x';

/// Visits the number in each marker that begins so.
void for_each_number(std::string_view prefix, std::string_view text, const auto& visit) {
  for (size_t found = text.find(prefix); found != std::string_view::npos; found = text.find(prefix)) {
    text.remove_prefix(found + prefix.size());
    const size_t length = std::ranges::find_if_not(text, is_digit) - text.begin();
    if (text.substr(length).starts_with(kLast)) visit(text.substr(0, length));
  }
}

std::set<Id> ids_after(std::string_view prefix, std::string_view text) {
  constexpr size_t kMostKept = 64;
  std::set<Id> ids;
  for_each_number(prefix, text, [&](std::string_view number) {
    if (const Id id = parse_number<Id>(number).value_or(0); id != 0 && ids.size() < kMostKept) ids.insert(id);
  });
  return ids;
}

}  // namespace

std::string start_marker(Id request) { return std::string(kStart).append(std::to_string(request)) += kLast; }
std::string end_marker(Id request) { return std::string(kEnd).append(std::to_string(request)) += kLast; }

std::string find_markers(std::string_view text) {
  std::string found;
  for (const Id id : ids_after(kStart, text)) found.append("<").append(std::to_string(id)).append(" ");
  for (const Id id : ids_after(kEnd, text)) found.append(std::to_string(id)).append("> ");
  return std::string(trim(found));
}

void zero_markers(std::string& text) {
  const auto zero = [&](std::string_view number) {
    std::fill_n(text.begin() + (number.data() - text.data()), number.size(), '0');
  };
  for_each_number(kStart, text, zero);
  for_each_number(kEnd, text, zero);
}

Markers::Markers(std::string_view found) {
  for (const std::string_view marker : split(found, ' ')) {
    if (marker.starts_with('<')) starts.push_back(parse_number<Id>(marker.substr(1)).value_or(0));
    if (marker.ends_with('>')) ends.push_back(parse_number<Id>(marker.substr(0, marker.size() - 1)).value_or(0));
  }
}

}  // namespace faultdrill
