#include "gateway/mcp_content.hpp"

#include <nlohmann/json.hpp>

#include "common/base/pattern.hpp"
#include "common/base/text.hpp"
#include "common/net/mcp.hpp"

namespace faultdrill::gateway {
namespace {

Json block_of(std::string_view content_type, std::string_view body, std::string_view target) {
  static const Pattern kTextual("^$|^text/|json|xml|yaml|script|urlencoded");
  const std::string type = lower(trim(content_type.substr(0, content_type.find(';'))));
  if (type.starts_with("image/") || type.starts_with("audio/"))
    return {{"type", type.substr(0, type.find('/'))}, {"mimeType", type}, {"data", mcp::base64(body)}};
  // Servers that know no better call everything a stream of octets.
  const bool is_mislabelled = type == "application/octet-stream" && find_invalid_utf8(body) == std::string_view::npos;
  if (is_mislabelled || kTextual.found_in(type)) return text_block(body);
  return {{"type", "resource"},
          {"resource",
           {{"uri", "backend:" + std::string(path_of(target))}, {"mimeType", type}, {"blob", mcp::base64(body)}}}};
}

/// Each part's Content-Type and body. Empty unless the answer is well-formed `multipart/mixed`.
Pairs parts_of(const HttpMessage& answer) {
  static const Pattern kBoundary(R"(^multipart/mixed\s*;.*\bboundary="?([^";]+))");
  static const Pattern kType(R"(\nContent-Type:([^\r]*))");
  const std::vector<std::string> boundary = kBoundary.search(answer.header("Content-Type"));
  if (boundary.empty()) return {};
  const std::string delimiter = "\r\n--" + boundary[1];
  const std::string body = "\r\n" + answer.body;
  Pairs parts;
  for (size_t at = body.find(delimiter); at != std::string::npos;) {
    const std::string_view rest = std::string_view(body).substr(at + delimiter.size());
    if (rest.starts_with("--")) return parts;
    const std::string_view part = rest.substr(0, rest.find(delimiter));
    const size_t blank = part.find("\r\n\r\n");
    if (blank == std::string_view::npos) break;
    const std::vector<std::string> type = kType.search(part.substr(0, blank));
    parts.push_back({type.empty() ? "" : type[1], std::string(part.substr(blank + 4))});
    at = body.find(delimiter, at + delimiter.size() + part.size());
  }
  return {};
}

}  // namespace

Json text_block(std::string_view text) { return {{"type", "text"}, {"text", text}}; }

void append_blocks(const HttpMessage& answer, std::string_view target, Json& content) {
  const Pairs parts = parts_of(answer);
  if (parts.empty()) content.push_back(block_of(answer.header("Content-Type"), answer.body, target));
  for (const auto& [type, body] : parts) content.push_back(block_of(type, body, target));
}

}  // namespace faultdrill::gateway
