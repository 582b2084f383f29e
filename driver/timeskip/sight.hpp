#pragma once

#include <string>

#include "common/base/names.hpp"

namespace faultdrill {

/// What keeps the clock at its real speed for now.
enum class Hold : uint8_t { none, starting, command, working, in_flight, near_timer, odd_wait, busy_machine };
constexpr auto names_of(Hold /*tag*/) {
  return name_list("nothing", "starting and stopping", "commands", "the stack at work", "unread bytes",
                   "timers about to fire", "waits of an unknown kind", "a busy machine");
}

namespace timeskip {

/// What one look at a part of the stack found.
struct Sight {
  Hold hold = Hold::none;
  /// Why this stack must run in real time, or empty.
  std::string unsafe;

  [[nodiscard]] bool is_clear() const { return hold == Hold::none && unsafe.empty(); }
};

}  // namespace timeskip
}  // namespace faultdrill
