#include "common/history/markers.hpp"

#include <algorithm>
#include <set>

namespace faultdrill {
namespace {

constexpr std::string_view kStart = "fdstart";
constexpr std::string_view kEnd = "fdend";
// Without a last letter, a marker cut inside its number would read as another's.
constexpr char kLast = 'x';

std::set<Id> ids_after(std::string_view prefix, std::string_view text) {
  constexpr size_t kMostKept = 64;
  std::set<Id> ids;
  for (size_t found = text.find(prefix); found != std::string_view::npos && ids.size() < kMostKept;
       found = text.find(prefix)) {
    text.remove_prefix(found + prefix.size());
    Id id = 0;
    const char* end = std::from_chars(text.begin(), text.end(), id).ptr;
    if (id != 0 && end != text.end() && *end == kLast) ids.insert(id);
  }
  return ids;
}

}  // namespace

std::string start_marker(Id request) { return std::string(kStart).append(std::to_string(request)) += kLast; }
std::string end_marker(Id request) { return std::string(kEnd).append(std::to_string(request)) += kLast; }

std::string find_markers(std::string_view text) {
  std::vector<std::string> found;
  for (const Id id : ids_after(kStart, text)) found.push_back("<" + std::to_string(id));
  for (const Id id : ids_after(kEnd, text)) found.push_back(std::to_string(id) + ">");
  return join(found, " ");
}

Markers::Markers(std::string_view found) {
  for (const std::string_view marker : split(found, ' ')) {
    if (marker.starts_with('<')) starts.push_back(parse_number<Id>(marker.substr(1)).value_or(0));
    if (marker.ends_with('>')) ends.push_back(parse_number<Id>(marker.substr(0, marker.size() - 1)).value_or(0));
  }
}

}  // namespace faultdrill
