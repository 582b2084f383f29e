#include <cstring>

#include "driver/timeskip/preload/wait.hpp"

// Waits that a signal interrupts: the sleeps, poll, select and epoll.
namespace faultdrill::timeskip {
namespace {

/// Repeats a call that gives 0 on timeout. Signals get through only inside it: one handled between two slices would
/// not end the wait.
int in_slices(Wait& wait, const sigset_t* mask, auto call) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  int result = 0;
  do {
    const timespec slice = to_timespec(wait.begin_slice());
    result = call(slice, mask ? mask : &before);
  } while (result == 0 && !wait.is_over());
  const int saved = errno;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  errno = saved;
  return result;
}

int poll_in_slices(Wait& wait, pollfd* files, nfds_t count, const sigset_t* mask) {
  return in_slices(wait, mask, [&](const timespec& slice, const sigset_t* signals) {
    return libc().ppoll(files, count, &slice, signals);
  });
}

bool has_length(const timespec* timeout) { return is_valid(timeout) && to_nanos(*timeout) > 0; }

}  // namespace

HOOK(int, clock_nanosleep, clockid_t clock, int flags, const timespec* time, timespec* left) {
  const bool is_usual = clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC || clock == CLOCK_BOOTTIME;
  if (!is_usual || !has_length(time)) return libc().clock_nanosleep(clock, flags, time, left);
  const bool is_absolute = (flags & TIMER_ABSTIME) != 0;
  Wait wait(is_absolute ? clock : CLOCK_MONOTONIC, is_absolute ? to_nanos(*time) : deadline_after(to_nanos(*time)));
  const int saved = errno;
  if (poll_in_slices(wait, nullptr, 0, nullptr) == 0) return 0;
  if (left && !is_absolute) *left = to_timespec(wait.left());
  errno = saved;
  return EINTR;
}

HOOK(int, nanosleep, const timespec* time, timespec* left) {
  return with_errno(hook_clock_nanosleep(CLOCK_MONOTONIC, 0, time, left));
}

HOOK(int, usleep, useconds_t microseconds) {
  const timespec time = to_timespec(microseconds * kMicrosecond);
  return hook_nanosleep(&time, nullptr);
}

HOOK(unsigned, sleep, unsigned seconds) {
  timespec time{seconds, 0};
  return hook_nanosleep(&time, &time) == 0 ? 0 : time.tv_sec;
}

HOOK(int, ppoll, pollfd* files, nfds_t count, const timespec* timeout, const sigset_t* mask) {
  if (!has_length(timeout)) return libc().ppoll(files, count, timeout, mask);
  Wait wait(CLOCK_MONOTONIC, deadline_after(to_nanos(*timeout)));
  return poll_in_slices(wait, files, count, mask);
}

HOOK(int, poll, pollfd* files, nfds_t count, int milliseconds) {
  const timespec timeout = to_timespec(milliseconds * kMillisecond);
  return hook_ppoll(files, count, milliseconds < 0 ? nullptr : &timeout, nullptr);
}

HOOK(int, epoll_pwait, int set, epoll_event* events, int most, int milliseconds, const sigset_t* mask) {
  if (milliseconds <= 0) return libc().epoll_pwait(set, events, most, milliseconds, mask);
  Wait wait(CLOCK_MONOTONIC, deadline_after(milliseconds * kMillisecond));
  return in_slices(wait, mask, [&](const timespec& slice, const sigset_t* signals) {
    const Nanos rounded_up = (to_nanos(slice) + kMillisecond - 1) / kMillisecond;
    return libc().epoll_pwait(set, events, most, static_cast<int>(rounded_up), signals);
  });
}

HOOK(int, epoll_wait, int set, epoll_event* events, int most, int milliseconds) {
  return hook_epoll_pwait(set, events, most, milliseconds, nullptr);
}

HOOK(int, pselect, int count, fd_set* in, fd_set* out, fd_set* odd, const timespec* timeout, const sigset_t* mask) {
  if (!has_length(timeout) || count < 0 || count > FD_SETSIZE)
    return libc().pselect(count, in, out, odd, timeout, mask);
  // A slice that times out empties the sets. The caller's may be shorter than an fd_set.
  const size_t size = (count + NFDBITS - 1) / NFDBITS * sizeof(fd_mask);
  const std::array<fd_set*, 3> sets{in, out, odd};
  std::array<fd_set, 3> wanted{};
  for (size_t set = 0; set < sets.size(); ++set) {
    if (sets[set]) std::memcpy(&wanted[set], sets[set], size);
  }
  Wait wait(CLOCK_MONOTONIC, deadline_after(to_nanos(*timeout)));
  return in_slices(wait, mask, [&](const timespec& slice, const sigset_t* signals) {
    for (size_t set = 0; set < sets.size(); ++set) {
      if (sets[set]) std::memcpy(sets[set], &wanted[set], size);
    }
    return libc().pselect(count, in, out, odd, &slice, signals);
  });
}

HOOK(int, select, int count, fd_set* in, fd_set* out, fd_set* odd, timeval* timeout) {
  if (!timeout) return libc().pselect(count, in, out, odd, nullptr, nullptr);
  constexpr long kPerSecond = kSecond / kMicrosecond;
  const timespec time{timeout->tv_sec + timeout->tv_usec / kPerSecond, timeout->tv_usec % kPerSecond * kMicrosecond};
  const Nanos start = shared_time(CLOCK_MONOTONIC);
  const int result = hook_pselect(count, in, out, odd, &time, nullptr);
  if (is_valid(&time)) {
    const timespec left = to_timespec(to_nanos(time) - (shared_time(CLOCK_MONOTONIC) - start));
    *timeout = {left.tv_sec, left.tv_nsec / kMicrosecond};
  }
  return result;
}

}  // namespace faultdrill::timeskip
