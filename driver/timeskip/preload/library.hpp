#pragma once

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <spawn.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <ctime>

#include "driver/timeskip/page.hpp"

/// Begins the function that takes the place of libc's. Its own name differs, so that libc's headers have no say.
#define HOOK(result, name, ...)                                                         \
  extern "C" [[gnu::visibility("default")]] result hook_##name(__VA_ARGS__) asm(#name); \
  result hook_##name(__VA_ARGS__)

// clang-format off
#define EACH_LIBC_FUNCTION(APPLY) \
  APPLY(clock_gettime) APPLY(gettimeofday) APPLY(clock_nanosleep) APPLY(ppoll) APPLY(pselect) APPLY(epoll_pwait) \
  APPLY(pthread_cond_timedwait) APPLY(pthread_cond_clockwait) APPLY(sem_clockwait) APPLY(syscall) \
  APPLY(pthread_cond_signal) APPLY(pthread_cond_broadcast) \
  APPLY(alarm) APPLY(setitimer) APPLY(timer_settime) APPLY(timerfd_settime) APPLY(setsockopt) \
  APPLY(connect) APPLY(listen) APPLY(accept4) APPLY(sendto) APPLY(sendmsg) APPLY(fstatat) APPLY(statx) \
  APPLY(execve) APPLY(execvpe) APPLY(posix_spawn) APPLY(posix_spawnp)
// clang-format on

namespace faultdrill::timeskip {

/// The functions that the hooks hide.
struct Libc {
// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a name that is declared.
#define DECLARE(name) decltype(&::name) name;
  EACH_LIBC_FUNCTION(DECLARE)
#undef DECLARE
};

const Libc& libc();
/// Without faultdrill's page this is a private one that is switched off.
Page& page();
void report(Hazard hazard);
/// A file's time is the kernel's, so one that the stack has just written looks old after a jump.
void note_file(mode_t mode, int64_t seconds, int64_t nanoseconds);

using Nanos = int64_t;
inline constexpr Nanos kMicrosecond = 1000;
inline constexpr Nanos kMillisecond = 1'000'000;
inline constexpr Nanos kSecond = 1'000'000'000;

/// Saturates after two centuries.
inline Nanos to_nanos(const timespec& time) {
  constexpr time_t kMostSeconds = 7'000'000'000;
  return time.tv_sec > kMostSeconds ? kMostSeconds * kSecond : time.tv_sec * kSecond + time.tv_nsec;
}
inline timespec to_timespec(Nanos time) { return time < 0 ? timespec{} : timespec{time / kSecond, time % kSecond}; }
inline bool is_valid(const timespec* time) {
  return time && time->tv_sec >= 0 && time->tv_nsec >= 0 && time->tv_nsec < kSecond;
}

/// An error number as most of libc reports it.
inline int with_errno(int error) {
  if (error == 0) return 0;
  errno = error;
  return -1;
}

inline Nanos offset() { return Page::offset_in(page().clock) * kMicrosecond; }
/// Clocks of processor time do not jump.
inline bool jumps(clockid_t clock) {
  return clock >= 0 && clock != CLOCK_PROCESS_CPUTIME_ID && clock != CLOCK_THREAD_CPUTIME_ID;
}
inline Nanos real_time(clockid_t clock) {
  timespec now{};
  libc().clock_gettime(clock, &now);
  return to_nanos(now);
}
inline Nanos shared_time(clockid_t clock) { return real_time(clock) + offset(); }

}  // namespace faultdrill::timeskip
