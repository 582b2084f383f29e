#include "fakebackend/control/access.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>

#include "fakebackend/control/rejection.hpp"

namespace faultdrill::control {
namespace {

bool is_loopback(const std::string& host) {
  in_addr parsed{};
  if (inet_pton(AF_INET, host.c_str(), &parsed) == 1) return ntohl(parsed.s_addr) >> 24 == IN_LOOPBACKNET;
  return host == "::1" || equal_ignoring_case(host, "localhost");
}

/// Takes as long wherever the texts differ.
bool is_same_secret(std::string_view given, std::string_view secret) {
  size_t difference = given.size() ^ secret.size();
  for (size_t position = 0; position < given.size(); ++position)
    difference |= static_cast<unsigned char>(given[position] ^ secret[position % secret.size()]);
  return difference == 0;
}

}  // namespace

void Access::require_safe() const {
  if (!token.empty() || is_loopback(address.host)) return;
  throw Error(fmt::format("the control API needs a token to listen on \"{}\"; set FAULTDRILL_CONTROL_TOKEN",
                          printable(address.host)));
}

// Any web page can make a browser send requests here, directly or through a name that it points at this machine.
void Access::require_own_site(const HttpMessage& request, std::string_view local_host) const {
  const std::string site = lower(request.header("Host"));
  // The port is not compared, since a forwarded one differs.
  const std::string host = parse_url("http://" + site).value_or(Url{{""}}).address.host;
  const auto is_host = [&](std::string_view name) { return !host.empty() && equal_ignoring_case(name, host); };
  if (!is_loopback(host) && !is_host(local_host) && !is_host(address.host) &&
      std::ranges::none_of(allowed_hosts, is_host))
    throw Rejection(
        403, fmt::format("the Host \"{}\" is not this server's; --allow-host adds a name", shortened(site, 100)));

  const std::string* origin = find_value(request.headers, "Origin");
  if (origin && lower(*origin) != "http://" + site && lower(*origin) != "https://" + site)
    throw Rejection(403, "requests from another Origin are refused");
}

void Access::require_token(const HttpMessage& request) const {
  if (token.empty()) return;
  constexpr std::string_view kScheme = "Bearer ";
  const std::string_view given = request.header("Authorization");
  if (!equal_ignoring_case(given.substr(0, kScheme.size()), kScheme) ||
      !is_same_secret(trim(given.substr(kScheme.size())), token))
    throw Rejection(401, "this needs the header \"Authorization: Bearer TOKEN\", with the server's control token");
}

}  // namespace faultdrill::control
