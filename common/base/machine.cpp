#include "common/base/machine.hpp"

#include <sched.h>
#include <unistd.h>

namespace faultdrill {

int processor_count() {
  static const int count = [] {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : CPU_SETSIZE;
  }();
  return count;
}

size_t descriptor_limit() { return static_cast<size_t>(sysconf(_SC_OPEN_MAX)); }

size_t memory_bytes() {
  return static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<size_t>(sysconf(_SC_PAGESIZE));
}

}  // namespace faultdrill
