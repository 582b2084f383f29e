#pragma once

#include <optional>
#include <string>

#include "common/base/time.hpp"
#include "common/base/url.hpp"

namespace faultdrill {

inline constexpr size_t kLargestHttpHead = 256 << 10;
inline constexpr size_t kLargestHttpBody = 64 << 20;

/// A request or a response.
struct HttpMessage {
  /// How the end of the body is told: by its length, by a last chunk, or by the headers as they stand.
  enum class Framing : uint8_t { length, chunks, as_given };

  std::string method;
  std::string target;
  int status = 0;
  Pairs headers;
  std::string body;
  Framing framing{};
  /// In place of `body`, for a response that streams: its pieces, and the time between two.
  std::vector<std::string> pieces;
  Duration interval{};

  [[nodiscard]] std::string_view header(std::string_view name) const { return value_or_empty(headers, name); }
  [[nodiscard]] bool has_content_type(std::string_view part) const;
};

HttpMessage json_response(int status, std::string body);
inline bool is_success(int status) { return status >= 200 && status < 300; }
inline bool status_has_body(int status) { return status != 204 && status != 304; }
std::string_view reason_phrase(int status);

/// The start line and the headers, without the blank line. It writes the framing headers itself, and a line break
/// in a value becomes a space.
void append_head(std::string& out, const HttpMessage& message);

/// Removes the headers that concern one connection only, as a proxy must.
void drop_hop_headers(HttpMessage& message);

std::string format_http_date(WallTime time);
/// Reads the three forms of RFC 9110.
std::optional<WallTime> parse_http_date(std::string_view text);

}  // namespace faultdrill
