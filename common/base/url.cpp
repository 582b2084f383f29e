#include "common/base/url.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/text.hpp"

namespace faultdrill {

const std::string* find_value(const Pairs& pairs, std::string_view name) {
  const auto found =
      std::ranges::find_if(pairs, [&](const Pair& pair) { return equal_ignoring_case(pair.name, name); });
  return found == pairs.end() ? nullptr : &found->value;
}

std::string_view value_or_empty(const Pairs& pairs, std::string_view name) {
  const std::string* value = find_value(pairs, name);
  return value ? *value : std::string_view();
}

void remove_value(Pairs& pairs, std::string_view name) {
  std::erase_if(pairs, [&](const Pair& pair) { return equal_ignoring_case(pair.name, name); });
}

void set_value(Pairs& pairs, std::string_view name, std::string value) {
  remove_value(pairs, name);
  pairs.push_back({std::string(name), std::move(value)});
}

std::string percent_encoded(std::string_view text) {
  std::string result;
  for (const unsigned char letter : text) {
    if (std::isalnum(letter) != 0 || letter == '-' || letter == '.' || letter == '_' || letter == '~') {
      result += static_cast<char>(letter);
    } else {
      result += fmt::format("%{:02X}", letter);
    }
  }
  return result;
}

std::string percent_decoded(std::string_view text) {
  size_t percent = text.find('%');
  if (percent == std::string_view::npos) return std::string(text);
  std::string result;
  for (; percent != std::string_view::npos; percent = text.find('%')) {
    result += text.substr(0, percent);
    text.remove_prefix(percent + 1);
    unsigned char byte = 0;
    const bool is_escape =
        text.size() >= 2 && std::from_chars(text.begin(), text.begin() + 2, byte, 16).ptr == text.begin() + 2;
    result += is_escape ? static_cast<char>(byte) : '%';
    if (is_escape) text.remove_prefix(2);
  }
  return result += text;
}

Pairs parse_form(std::string_view text) {
  Pairs pairs;
  if (text.empty()) return pairs;
  std::string spaced(text);
  std::ranges::replace(spaced, '+', ' ');
  for (const std::string_view part : split(spaced, '&')) {
    if (part.empty()) continue;
    const std::string_view name = part.substr(0, part.find('='));
    pairs.push_back({percent_decoded(name), percent_decoded(part.substr(std::min(name.size() + 1, part.size())))});
  }
  return pairs;
}

std::string encode_form(const Pairs& pairs) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : pairs) parts.push_back(percent_encoded(name) + "=" + percent_encoded(value));
  return join(parts, "&");
}

std::string Address::authority() const {
  return contains(host, ":") ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

std::string Address::site() const {
  const std::string whole = authority();
  return port == (tls ? 443 : 80) ? whole.substr(0, whole.rfind(':')) : whole;
}

std::optional<Address> parse_address(std::string_view text) {
  const size_t colon = text.rfind(':');
  const auto port = parse_number<uint16_t>(text.substr(colon + 1));
  if (!port) return std::nullopt;
  if (colon == std::string_view::npos || colon == 0) return Address{.port = *port};
  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (host.find_first_of("/@ \r\n") != std::string_view::npos) return std::nullopt;
  return Address{std::string(host), *port};
}

std::optional<Url> parse_url(std::string_view text) {
  const bool tls = equal_ignoring_case(text.substr(0, 5), "https");
  const std::string_view scheme = tls ? "https://" : "http://";
  if (!equal_ignoring_case(text.substr(0, scheme.size()), scheme)) return std::nullopt;
  if (text.find_first_of(" \r\n") != std::string_view::npos) return std::nullopt;
  text.remove_prefix(scheme.size());
  std::string authority(text.substr(0, text.find_first_of("/?")));
  const std::string_view target = text.substr(authority.size());
  if (authority.empty()) return std::nullopt;
  if (!contains(authority, ":") || authority.ends_with(']')) authority += tls ? ":443" : ":80";
  auto address = parse_address(authority);
  if (!address) return std::nullopt;
  address->tls = tls;
  return Url{*address, fmt::format("{}{}", target.starts_with('/') ? "" : "/", target)};
}

}  // namespace faultdrill
