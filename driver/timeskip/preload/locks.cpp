#include <linux/futex.h>
#include <sys/syscall.h>

#include <cstdarg>

#include "driver/timeskip/preload/wait.hpp"

// Waits that another thread ends: condition variables, semaphores and futexes.
namespace faultdrill::timeskip {
namespace {

/// Repeats a call that gives 0 or an error number, for as long as it times out before the deadline.
int in_slices(Wait& wait, auto call) {
  while (true) {
    const int error = call();
    if (error != ETIMEDOUT || wait.is_over()) return error;
    // A signal sent between two slices finds no waiter, so any signal since the first counts as a wake-up.
    if (wait.was_signalled()) return 0;
  }
}

int wait_on(const pthread_cond_t* condition, clockid_t clock, const timespec& deadline, auto call) {
  Wait wait(clock, to_nanos(deadline));
  wait.watch(condition);
  return in_slices(wait, [&] { return call(wait.begin_slice_until()); });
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
  // Waiting again on the same value is what the kernel itself does when it restarts the call.
  Wait wait(clock, deadline);
  return with_errno(in_slices(wait, [&] {
    const timespec slice = is_relative ? to_timespec(wait.begin_slice()) : wait.begin_slice_until();
    with[3] = reinterpret_cast<long>(&slice);
    return pass_on(SYS_futex, with) == 0 ? 0 : errno;
  }));
}

}  // namespace

HOOK(int, pthread_cond_clockwait, pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
     const timespec* deadline) {
  if (!is_valid(deadline)) return libc().pthread_cond_clockwait(condition, mutex, clock, deadline);
  return wait_on(condition, clock, *deadline,
                 [&](const timespec& end) { return libc().pthread_cond_clockwait(condition, mutex, clock, &end); });
}

HOOK(int, pthread_cond_timedwait, pthread_cond_t* condition, pthread_mutex_t* mutex, const timespec* deadline) {
  if (!is_valid(deadline)) return libc().pthread_cond_timedwait(condition, mutex, deadline);
  // The variable does not tell its clock, but the two are decades apart.
  const bool is_wall = to_nanos(*deadline) > real_time(CLOCK_REALTIME) / 2;
  return wait_on(condition, is_wall ? CLOCK_REALTIME : CLOCK_MONOTONIC, *deadline,
                 [&](const timespec& end) { return libc().pthread_cond_timedwait(condition, mutex, &end); });
}

HOOK(int, pthread_cond_signal, pthread_cond_t* condition) {
  ++page().signals[counter_of(condition)];
  return libc().pthread_cond_signal(condition);
}

HOOK(int, pthread_cond_broadcast, pthread_cond_t* condition) {
  ++page().signals[counter_of(condition)];
  return libc().pthread_cond_broadcast(condition);
}

HOOK(int, sem_clockwait, sem_t* semaphore, clockid_t clock, const timespec* deadline) {
  if (!is_valid(deadline)) return libc().sem_clockwait(semaphore, clock, deadline);
  Wait wait(clock, to_nanos(*deadline));
  return with_errno(in_slices(wait, [&] {
    const timespec end = wait.begin_slice_until();
    return libc().sem_clockwait(semaphore, clock, &end) == 0 ? 0 : errno;
  }));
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
