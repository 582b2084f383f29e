#pragma once

#include <thread>

#include "runner/interrupt.hpp"

namespace faultdrill {

/// Held requests cost a descriptor each, so that soft limit goes up to the hard one. A file that reaches its size limit
/// gives an error, as on a full disk.
void prepare_for_limits();

/// Raises the interrupt on SIGINT, SIGTERM or SIGHUP; a second signal ends the process at once. Make it before any
/// other thread.
class SignalWatch {
 public:
  explicit SignalWatch(Interrupt& interrupt);
  ~SignalWatch();
  SignalWatch(const SignalWatch&) = delete;
  SignalWatch& operator=(const SignalWatch&) = delete;

 private:
  std::jthread thread_;
};

}  // namespace faultdrill
