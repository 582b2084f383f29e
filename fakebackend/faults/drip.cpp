#include "fakebackend/faults/drip.hpp"

#include <algorithm>

namespace faultdrill {
namespace {

/// Just after the first comma between values, so that a body cut while it drips lacks its later fields.
size_t place_for_spaces(std::string_view json) {
  bool in_string = false;
  for (size_t position = 0; position < json.size(); ++position) {
    if (json[position] == ',' && !in_string) return position + 1;
    if (json[position] == '"') in_string = !in_string;
    if (json[position] == '\\') ++position;
  }
  return 0;
}

bool has_plain(const HttpMessage& response, std::string_view type) {
  return response.has_content_type(type) && !find_value(response.headers, "Content-Encoding");
}

}  // namespace

size_t drip_ticks(Duration duration) { return std::clamp<size_t>(duration / 50ms, 2, 3000); }

void pad_headers(std::string& head, Duration duration) {
  const size_t ticks = drip_ticks(duration);
  if (head.size() < ticks) head += "X-Padding: " + std::string(ticks - head.size(), '.') + "\r\n";
}

void pad_body(HttpMessage& response, Duration duration) {
  const size_t ticks = drip_ticks(duration);
  if (response.body.size() >= ticks || !has_plain(response, "json")) return;
  response.body.insert(place_for_spaces(response.body), ticks - response.body.size(), ' ');
}

void pad_event(std::string& event, const HttpMessage& response, Duration duration) {
  const size_t ticks = drip_ticks(duration);
  if (event.size() >= ticks) return;
  const std::string spaces(ticks - event.size(), ' ');
  if (has_plain(response, "event-stream")) event.insert(0, ":" + spaces + "\n");
  if (has_plain(response, "json")) event.insert(0, spaces);
}

}  // namespace faultdrill
