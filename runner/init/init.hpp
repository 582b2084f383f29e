#pragma once

#include "runner/init/draft.hpp"
#include "runner/init/options.hpp"
#include "runner/interrupt.hpp"

namespace faultdrill::init {

struct Written {
  Draft draft;
  /// No read shows where the stack's requests go, so `run` needs --allow-writes.
  bool needs_allow_writes = false;
  /// Variables that `run` needs, since their values are secrets.
  std::vector<std::string> to_export;
};

/// Studies the server, and writes a stack file that has passed the safety gate. Throws Error, and then writes nothing.
Written write_stack_file(const Options& options, Interrupt& interrupt);

}  // namespace faultdrill::init
