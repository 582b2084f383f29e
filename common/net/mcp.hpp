#pragma once

#include <array>
#include <string>
#include <string_view>

#include "common/base/json.hpp"

// What both sides of the Model Context Protocol share.
namespace faultdrill::mcp {

inline constexpr std::string_view kModernVersion = "2026-07-28";
/// Newest first.
inline constexpr std::array<std::string_view, 4> kHandshakeVersions{"2025-11-25", "2025-06-18", "2025-03-26",
                                                                    "2024-11-05"};
inline constexpr std::string_view kVersionKey = "io.modelcontextprotocol/protocolVersion";

inline constexpr std::string_view kCapabilitiesKey = "io.modelcontextprotocol/clientCapabilities";

inline constexpr int kParseError = -32700;
inline constexpr int kInvalidRequest = -32600;
inline constexpr int kUnknownMethod = -32601;
inline constexpr int kInvalidParams = -32602;
inline constexpr int kHeaderMismatch = -32020;
inline constexpr int kUnsupportedVersion = -32022;

bool is_handshake_version(std::string_view version);
/// `{name, version}` of this program.
Json implementation();

Json request(int64_t id, std::string_view method, Json params);
Json notification(std::string_view method, Json params);
Json result(const Json& id, Json value);
Json error(const Json& id, int code, std::string_view message);

/// A value for `Mcp-Name` or `Mcp-Param-*`, wrapped in base64 where a header could not carry it.
std::string header_value(std::string_view value);
/// Whether a header gives this value, wrapped or not.
bool header_gives(std::string_view header, std::string_view value);
std::string base64(std::string_view bytes);

}  // namespace faultdrill::mcp
