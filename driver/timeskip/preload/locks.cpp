#include <linux/futex.h>
#include <sys/syscall.h>

#include <cstdarg>
#include <cstdlib>

#include "driver/timeskip/preload/wait.hpp"

// Waits that another thread ends: condition variables, semaphores and futexes.
namespace faultdrill::timeskip {
namespace {

/// The wait that this thread last left early, and is likely to take up again.
struct CutShort {
  const void* object;
  Nanos left;
  Nanos next_slice;
  int restarts;
};
thread_local CutShort cut_short;

/// Makes one slice, with a call that gives 0 or an error number. One that ends early returns as a spurious wake-up:
/// waiting again could miss a notification sent in between.
int one_slice(const void* object, clockid_t clock, Nanos deadline, auto call) {
  // Python's lock on the interpreter changes hands only when a 5 ms wait times out.
  constexpr Nanos kLongestWhole = 10 * kMillisecond;
  constexpr Nanos kEndless = kSecond * 3600 * 24 * 365;
  constexpr int kMostRestarts = 8;
  const Nanos left = deadline - shared_time(clock);
  const CutShort last = cut_short.object == object ? cut_short : CutShort{nullptr, 0, kFirstSlice, 0};
  // A caller that begins its whole timeout again after each wake-up would never time out.
  const bool restarted = last.object && left < kEndless && std::abs(left - last.left) < kFirstSlice / 2;
  if (restarted && last.restarts >= kMostRestarts) {
    report(Hazard::restarted_wait);
    page().is_off = true;
  }
  Wait wait(clock, deadline, left <= kLongestWhole ? kLongestWhole : left >= kEndless ? kEndless / 2 : last.next_slice);
  const int error = call(wait);
  const bool is_early = error == ETIMEDOUT && !wait.is_over();
  cut_short = {is_early ? object : nullptr, left, wait.next_slice(), restarted ? last.restarts + 1 : 0};
  return is_early ? 0 : error;
}

using Arguments = std::array<long, 6>;

long pass_on(long number, const Arguments& with) {
  return libc().syscall(number, with[0], with[1], with[2], with[3], with[4], with[5]);
}

template <typename Target>
Target* pointer(long argument) {
  return reinterpret_cast<Target*>(argument);  // NOLINT(performance-no-int-to-ptr)
}

long futex(Arguments with) {
  const int command = static_cast<int>(with[1]) & FUTEX_CMD_MASK;
  const auto* timeout = pointer<const timespec>(with[3]);
  if ((command != FUTEX_WAIT && command != FUTEX_WAIT_BITSET) || !is_valid(timeout)) return pass_on(SYS_futex, with);
  const bool is_relative = command == FUTEX_WAIT;
  const clockid_t clock = !is_relative && (with[1] & FUTEX_CLOCK_REALTIME) != 0 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
  const Nanos deadline = is_relative ? deadline_after(to_nanos(*timeout)) : to_nanos(*timeout);
  const int error = one_slice(pointer<void>(with[0]), clock, deadline, [&](Wait& wait) {
    const timespec slice = is_relative ? to_timespec(wait.begin_slice()) : wait.begin_slice_until();
    with[3] = reinterpret_cast<long>(&slice);
    return pass_on(SYS_futex, with) == 0 ? 0 : errno;
  });
  if (error == 0) return 0;
  errno = error;
  return -1;
}

}  // namespace

HOOK(int, pthread_cond_clockwait, pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
     const timespec* deadline) {
  if (!is_valid(deadline)) return libc().pthread_cond_clockwait(condition, mutex, clock, deadline);
  return one_slice(condition, clock, to_nanos(*deadline), [&](Wait& wait) {
    const timespec end = wait.begin_slice_until();
    return libc().pthread_cond_clockwait(condition, mutex, clock, &end);
  });
}

HOOK(int, pthread_cond_timedwait, pthread_cond_t* condition, pthread_mutex_t* mutex, const timespec* deadline) {
  if (!is_valid(deadline)) return libc().pthread_cond_timedwait(condition, mutex, deadline);
  // The variable does not tell its clock, but the two are decades apart.
  const bool is_wall = to_nanos(*deadline) > real_time(CLOCK_REALTIME) / 2;
  const clockid_t clock = is_wall ? CLOCK_REALTIME : CLOCK_MONOTONIC;
  return one_slice(condition, clock, to_nanos(*deadline), [&](Wait& wait) {
    timespec end = wait.begin_slice_until();
    // A deadline that has passed may mean zero on either clock.
    if (wait.left() == 0) end = to_timespec(to_nanos(*deadline) - offset());
    return libc().pthread_cond_timedwait(condition, mutex, &end);
  });
}

HOOK(int, sem_clockwait, sem_t* semaphore, clockid_t clock, const timespec* deadline) {
  if (!is_valid(deadline)) return libc().sem_clockwait(semaphore, clock, deadline);
  Wait wait(clock, to_nanos(*deadline));
  while (true) {
    const timespec end = wait.begin_slice_until();
    const int result = libc().sem_clockwait(semaphore, clock, &end);
    if (result == 0 || errno != ETIMEDOUT || wait.is_over()) return result;
  }
}

HOOK(int, sem_timedwait, sem_t* semaphore, const timespec* deadline) {
  return hook_sem_clockwait(semaphore, CLOCK_REALTIME, deadline);
}

HOOK(long, syscall, long number, ...) {
  Arguments with{};
  va_list list;
  va_start(list, number);
  for (long& argument : with) argument = va_arg(list, long);
  va_end(list);
  if (number == SYS_futex) return futex(with);
  if (number == SYS_clock_gettime) return clock_gettime(static_cast<clockid_t>(with[0]), pointer<timespec>(with[1]));
  const long result = pass_on(number, with);
  if (number == SYS_statx && result == 0 && (with[2] & AT_EMPTY_PATH) == 0) {
    const auto* status = pointer<const struct statx>(with[4]);
    note_file(status->stx_mode, status->stx_mtime.tv_sec, status->stx_mtime.tv_nsec);
  }
  return result;
}

}  // namespace faultdrill::timeskip
