#pragma once

#include <sys/types.h>

#include <array>

namespace faultdrill {

/// All is prepared before the fork, because the child of a threaded process may not allocate.
struct SupervisorPlan {
  char* const* arguments;
  char** environment;
  const char* folder;
  /// Removed if faultdrill dies. May be null.
  const char* scratch;
  /// The command's stdin, stdout and stderr; then the lifeline and the report.
  std::array<int, 5> descriptors;
};

/// Forks a supervisor, which runs the command and outlives all its descendants, daemons too. It writes the command's
/// wait status to the report, and ends them all when the lifeline gets a byte or closes. Returns its id, or -1.
pid_t start_supervisor(const SupervisorPlan& plan);

}  // namespace faultdrill
