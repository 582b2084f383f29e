#include <cstring>

#include "driver/timeskip/loopback.hpp"
#include "driver/timeskip/preload/library.hpp"

// Hooks that change nothing. They report what a look from outside could miss, because it is brief or invisible.
namespace faultdrill::timeskip {
namespace {

void note_timer(bool is_armed) {
  if (is_armed) report(Hazard::kernel_timer);
}

bool is_armed(const itimerspec* timer) { return timer && to_nanos(timer->it_value) != 0; }

/// Both families keep the port in the same place.
uint16_t port_of(const sockaddr* address) { return ntohs(reinterpret_cast<const sockaddr_in*>(address)->sin_port); }
bool is_internet(const sockaddr* address) { return address->sa_family == AF_INET || address->sa_family == AF_INET6; }

bool is_own_listener(int socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.pid == 0) return false;
  for (const auto& listener : page().listeners) {
    if (listener == peer.pid) return true;
  }
  return false;
}

/// After the call, which has by then checked the address.
auto noting_peer(auto result, int socket, const sockaddr* address) {
  const int saved = errno;
  if (!address || (result < 0 && (saved == EFAULT || saved == EINVAL))) return result;
  if (is_internet(address)) {
    const void* host = &reinterpret_cast<const sockaddr_in*>(address)->sin_addr;
    if (address->sa_family == AF_INET6) host = &reinterpret_cast<const sockaddr_in6*>(address)->sin6_addr;
    if (!is_loopback(address->sa_family, host)) {
      report(Hazard::outside_peer);
    } else if (port_of(address) != 0) {
      page().dialed_ports.add(port_of(address));
    }
  } else if (address->sa_family == AF_UNIX && result >= 0 && !is_own_listener(socket)) {
    report(Hazard::outside_peer);
  }
  errno = saved;
  return result;
}

bool has_variable(char* const* environment, const char* name, const char* part) {
  const size_t length = std::strlen(name);
  for (; environment && *environment; ++environment) {
    if (std::strncmp(*environment, name, length) == 0 && (*environment)[length] == '=')
      return std::strstr(*environment + length, part) != nullptr;
  }
  return false;
}

char* const* noting_escape(char* const* environment) {
  if (!has_variable(environment, "LD_PRELOAD", page().library_path.data()) ||
      !has_variable(environment, kPageVariable, page().page_path.data()))
    report(Hazard::escaped_child);
  return environment;
}

}  // namespace

void note_file(mode_t mode, int64_t seconds, int64_t nanoseconds) {
  const Nanos changed = to_nanos({seconds, nanoseconds});
  if (S_ISREG(mode) && changed / kMicrosecond > page().fresh_since && changed <= real_time(CLOCK_REALTIME))
    report(Hazard::file_time);
}

HOOK(int, fstatat, int folder, const char* path, struct stat* status, int flags) {
  const int result = libc().fstatat(folder, path, status, flags);
  if (result == 0 && (flags & AT_EMPTY_PATH) == 0)
    note_file(status->st_mode, status->st_mtim.tv_sec, status->st_mtim.tv_nsec);
  return result;
}

HOOK(int, statx, int folder, const char* path, int flags, unsigned mask, struct statx* status) {
  const int result = libc().statx(folder, path, flags, mask, status);
  if (result == 0 && (flags & AT_EMPTY_PATH) == 0)
    note_file(status->stx_mode, status->stx_mtime.tv_sec, status->stx_mtime.tv_nsec);
  return result;
}

static_assert(sizeof(struct stat) == sizeof(struct stat64));
HOOK(int, stat, const char* path, struct stat* status) { return hook_fstatat(AT_FDCWD, path, status, 0); }
HOOK(int, stat64, const char* path, struct stat* status) { return hook_stat(path, status); }

HOOK(unsigned, alarm, unsigned seconds) {
  note_timer(seconds != 0);
  return libc().alarm(seconds);
}

HOOK(int, setitimer, int which, const itimerval* timer, itimerval* old) {
  note_timer(which == ITIMER_REAL && timer && timerisset(&timer->it_value));
  return libc().setitimer(which, timer, old);
}

HOOK(int, timer_settime, timer_t id, int flags, const itimerspec* timer, itimerspec* old) {
  note_timer(is_armed(timer));
  return libc().timer_settime(id, flags, timer, old);
}

HOOK(int, timerfd_settime, int file, int flags, const itimerspec* timer, itimerspec* old) {
  note_timer(is_armed(timer));
  return libc().timerfd_settime(file, flags, timer, old);
}

HOOK(int, setsockopt, int socket, int level, int name, const void* value, socklen_t size) {
  const int result = libc().setsockopt(socket, level, name, value, size);
  const bool is_timeout = result == 0 && level == SOL_SOCKET && (name == SO_RCVTIMEO || name == SO_SNDTIMEO);
  if (is_timeout && timerisset(static_cast<const timeval*>(value))) report(Hazard::socket_timeout);
  return result;
}

HOOK(int, listen, int socket, int backlog) {
  const int result = libc().listen(socket, backlog);
  sockaddr_storage storage{};
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  if (result != 0 || getsockname(socket, address, &size) != 0) return result;
  if (is_internet(address)) {
    page().own_ports.add(port_of(address));
    return result;
  }
  for (auto& listener : page().listeners) {
    if (int32_t none = 0; listener.compare_exchange_strong(none, getpid())) break;
  }
  return result;
}

HOOK(int, connect, int socket, const sockaddr* address, socklen_t size) {
  const int result = libc().connect(socket, address, size);
  if (result == 0 && address->sa_family == AF_UNIX) --page().unix_visitors;
  return noting_peer(result, socket, address);
}

HOOK(int, accept4, int socket, sockaddr* address, socklen_t* size, int flags) {
  const int accepted = libc().accept4(socket, address, size, flags);
  int family = 0;
  socklen_t length = sizeof family;
  if (accepted >= 0 && getsockopt(accepted, SOL_SOCKET, SO_DOMAIN, &family, &length) == 0 && family == AF_UNIX)
    ++page().unix_visitors;
  return accepted;
}

HOOK(int, accept, int socket, sockaddr* address, socklen_t* size) { return hook_accept4(socket, address, size, 0); }

HOOK(ssize_t, sendto, int socket, const void* bytes, size_t count, int flags, const sockaddr* address, socklen_t size) {
  return noting_peer(libc().sendto(socket, bytes, count, flags, address, size), socket, size > 0 ? address : nullptr);
}

HOOK(ssize_t, sendmsg, int socket, const msghdr* message, int flags) {
  const ssize_t sent = libc().sendmsg(socket, message, flags);
  if (sent < 0 || message->msg_namelen == 0) return sent;
  return noting_peer(sent, socket, static_cast<const sockaddr*>(message->msg_name));
}

HOOK(int, execve, const char* path, char* const* arguments, char* const* environment) {
  return libc().execve(path, arguments, noting_escape(environment));
}

HOOK(int, execvpe, const char* name, char* const* arguments, char* const* environment) {
  return libc().execvpe(name, arguments, noting_escape(environment));
}

HOOK(int, execv, const char* path, char* const* arguments) { return hook_execve(path, arguments, environ); }
HOOK(int, execvp, const char* name, char* const* arguments) { return hook_execvpe(name, arguments, environ); }

HOOK(int, posix_spawn, pid_t* id, const char* path, const posix_spawn_file_actions_t* actions,
     const posix_spawnattr_t* attributes, char* const* arguments, char* const* environment) {
  return libc().posix_spawn(id, path, actions, attributes, arguments, noting_escape(environment));
}

HOOK(int, posix_spawnp, pid_t* id, const char* name, const posix_spawn_file_actions_t* actions,
     const posix_spawnattr_t* attributes, char* const* arguments, char* const* environment) {
  return libc().posix_spawnp(id, name, actions, attributes, arguments, noting_escape(environment));
}

}  // namespace faultdrill::timeskip
