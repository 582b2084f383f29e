#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/history/events.hpp"

// A default body begins and ends with markers that name its request, so that a cut or spliced body shows in a result.
namespace faultdrill {

std::string start_marker(Id request);
std::string end_marker(Id request);

/// The markers in a text, in the form of CallEnded::markers.
std::string find_markers(std::string_view text);
/// Makes the markers of all requests alike, but for their length.
void zero_markers(std::string& text);

struct Markers {
  /// Sorted, each id once.
  std::vector<Id> starts;
  std::vector<Id> ends;

  /// From CallEnded::markers.
  explicit Markers(std::string_view found);
  [[nodiscard]] bool paired() const { return starts == ends; }
};

}  // namespace faultdrill
