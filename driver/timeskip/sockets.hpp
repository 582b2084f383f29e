#pragma once

#include <set>

#include "common/net/loop.hpp"
#include "driver/timeskip/descriptor.hpp"
#include "driver/timeskip/page.hpp"
#include "driver/timeskip/sight.hpp"

namespace faultdrill::timeskip {

/// Asks the kernel what the stack's descriptors lead to, and whether bytes are on their way.
class Sockets {
 public:
  Sockets();

  /// `wires` are the rig's own connections.
  Sight examine(const std::set<pid_t>& processes, const PortSet& own_ports, const Loop::Wires& wires) const;

 private:
  Descriptor kernel_;
};

}  // namespace faultdrill::timeskip
