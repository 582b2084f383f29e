#pragma once

#include <linux/inet_diag.h>

#include <map>
#include <optional>
#include <set>

#include "common/base/descriptor.hpp"
#include "common/net/loop.hpp"
#include "driver/timeskip/page.hpp"

namespace faultdrill::timeskip {

/// The kernel's numbers.
enum class TcpState : uint8_t {
  established = 1,
  syn_sent,
  syn_received,
  fin_sent,
  time_wait = 6,
  close_wait = 8,
  listening = 10
};

struct TcpEnd {
  uint8_t family = 0;
  inet_diag_sockid id{};
  TcpState state{};
  uint32_t inode = 0;
  bool is_local = false;
  uint32_t unread = 0;
  uint32_t unacknowledged = 0;
  uint32_t unsent = 0;
  /// Since it was opened. None are sent where the kernel is too old to count.
  uint64_t sent = 0;
  uint64_t received = 0;
};
/// By own port and peer's port.
using TcpEnds = std::multimap<std::pair<uint16_t, uint16_t>, TcpEnd>;

/// What the kernel knows of a run's TCP sockets.
class TcpTable {
 public:
  TcpTable();

  /// The sockets with these inodes, the rig's own, their peers, and the listeners on the ports. Nothing if the kernel
  /// does not tell.
  std::optional<TcpEnds> list(const std::set<uint32_t>& inodes, const PortSet& ports, const Loop::Wires& wires);

 private:
  using Addresses = std::map<std::pair<uint16_t, uint16_t>, std::pair<uint8_t, inet_diag_sockid>>;

  /// Nothing unless that accounts for every inode and wire.
  std::optional<TcpEnds> look_up_known(const std::set<uint32_t>& inodes, const PortSet& ports,
                                       const Loop::Wires& wires);
  std::optional<TcpEnds> scan(uint32_t states, const std::set<uint32_t>& inodes, const PortSet& ports);

  Descriptor kernel_;
  /// The connections that the last scan found.
  Addresses known_;
};

}  // namespace faultdrill::timeskip
