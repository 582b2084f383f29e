#include "driver/timeskip/preload/library.hpp"

namespace faultdrill::timeskip {

HOOK(int, clock_gettime, clockid_t clock, timespec* time) {
  const int result = libc().clock_gettime(clock, time);
  if (result == 0 && jumps(clock)) *time = to_timespec(to_nanos(*time) + offset());
  return result;
}

HOOK(int, gettimeofday, timeval* time, void* zone) {
  timeval unused{};
  if (zone) libc().gettimeofday(&unused, zone);
  const timespec now = to_timespec(shared_time(CLOCK_REALTIME));
  if (time) *time = {now.tv_sec, now.tv_nsec / kMicrosecond};
  return 0;
}

HOOK(time_t, time, time_t* copy) {
  const time_t now = shared_time(CLOCK_REALTIME) / kSecond;
  if (copy) *copy = now;
  return now;
}

HOOK(int, timespec_get, timespec* time, int base) {
  return base == TIME_UTC && hook_clock_gettime(CLOCK_REALTIME, time) == 0 ? base : 0;
}

}  // namespace faultdrill::timeskip
