#pragma once

#include <set>

#include "driver/timeskip/sight.hpp"
#include "driver/timeskip/tcp_table.hpp"

namespace faultdrill::timeskip {

/// Asks the kernel what the stack's descriptors lead to, and whether bytes are on their way.
class Sockets {
 public:
  /// `wires` are the rig's own connections.
  Sight examine(const std::set<pid_t>& processes, const PortSet& own_ports, const Loop::Wires& wires);

 private:
  TcpTable table_;
};

}  // namespace faultdrill::timeskip
