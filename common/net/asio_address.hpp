#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <vector>

#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "common/base/url.hpp"
#include "common/net/loop.hpp"

namespace faultdrill {

/// At least one endpoint. Throws Error.
inline std::vector<boost::asio::ip::tcp::endpoint> resolve(Loop& loop, const Address& address) {
  namespace ip = boost::asio::ip;
  boost::system::error_code error;
  if (const auto numeric = ip::make_address(address.host, error); !error) return {{numeric, address.port}};
  const auto found = ip::tcp::resolver(loop.io()).resolve(address.host, std::to_string(address.port), {}, error);
  if (error) throw Error("cannot find the host " + printable(address.host) + ": " + error.message());
  std::vector<ip::tcp::endpoint> endpoints(found.begin(), found.end());
  std::ranges::stable_partition(endpoints, [](const auto& each) { return each.address().is_v4(); });
  return endpoints;
}

}  // namespace faultdrill
