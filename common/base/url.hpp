#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace faultdrill {

struct Pair {
  std::string name;
  std::string value;
};
using Pairs = std::vector<Pair>;

/// The first value under that name, in any letter case.
const std::string* find_value(const Pairs& pairs, std::string_view name);
std::string_view value_or_empty(const Pairs& pairs, std::string_view name);
void remove_value(Pairs& pairs, std::string_view name);
void set_value(Pairs& pairs, std::string_view name, std::string value);

std::string percent_encoded(std::string_view text);
/// A malformed escape stays as it is.
std::string percent_decoded(std::string_view text);
/// A query string or a form body.
Pairs parse_form(std::string_view text);
std::string encode_form(const Pairs& pairs);

inline std::string_view path_of(std::string_view target) { return target.substr(0, target.find('?')); }
inline std::string_view query_of(std::string_view target) {
  return target.substr(std::min(path_of(target).size() + 1, target.size()));
}

struct Address {
  std::string host = "127.0.0.1";
  uint16_t port = 0;
  bool tls = false;
  /// For a client: certificates to trust beside the system's roots, or empty.
  std::string ca_file;

  /// `host:port`, with brackets around an IPv6 host.
  [[nodiscard]] std::string authority() const;
  /// The same without the scheme's usual port, as a Host header has it.
  [[nodiscard]] std::string site() const;
  [[nodiscard]] std::string url() const { return (tls ? "https://" : "http://") + authority(); }
};

/// `host:port`, `[::1]:port`, or a port alone, which means loopback.
std::optional<Address> parse_address(std::string_view text);

struct Url {
  Address address;
  std::string target;
};

/// An `http://` or `https://` URL.
std::optional<Url> parse_url(std::string_view text);

}  // namespace faultdrill
