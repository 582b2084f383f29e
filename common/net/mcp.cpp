#include "common/net/mcp.hpp"

#include <openssl/evp.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/base/text.hpp"
#include "common/base/version.hpp"

namespace faultdrill::mcp {
namespace {

constexpr std::string_view kWrapper = "=?base64?";

std::string wrapped(std::string_view value) { return std::string(kWrapper) + base64(value) + "?="; }

}  // namespace

bool is_handshake_version(std::string_view version) { return std::ranges::count(kHandshakeVersions, version) > 0; }

Json implementation() { return {{"name", "faultdrill"}, {"version", kVersion}}; }

Json notification(std::string_view method, Json params) {
  return {{"jsonrpc", "2.0"}, {"method", method}, {"params", std::move(params)}};
}

Json request(int64_t id, std::string_view method, Json params) {
  Json message = notification(method, std::move(params));
  message["id"] = id;
  return message;
}

Json result(const Json& id, Json value) { return {{"jsonrpc", "2.0"}, {"id", id}, {"result", std::move(value)}}; }

Json error(const Json& id, int code, std::string_view message) {
  return {{"jsonrpc", "2.0"}, {"id", id}, {"error", {{"code", code}, {"message", message}}}};
}

std::string header_value(std::string_view value) {
  const bool is_plain =
      std::ranges::all_of(value, [](unsigned char letter) { return letter >= 0x20 && letter < 0x7f; });
  return is_plain && trim(value) == value && !value.starts_with(kWrapper) ? std::string(value) : wrapped(value);
}

bool header_gives(std::string_view header, std::string_view value) {
  return header == header_value(value) || header == wrapped(value);
}

std::string base64(std::string_view bytes) {
  std::vector<unsigned char> encoded((bytes.size() + 2) / 3 * 4 + 1);
  const int size = EVP_EncodeBlock(encoded.data(), reinterpret_cast<const unsigned char*>(bytes.data()),
                                   static_cast<int>(bytes.size()));
  return {encoded.begin(), encoded.begin() + size};
}

}  // namespace faultdrill::mcp
