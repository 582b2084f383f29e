#include "driver/supervisor.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <string_view>
#include <tuple>

#include "common/base/text.hpp"

// Everything here runs after a fork, so it calls only what is async-signal-safe.
namespace faultdrill {
namespace {

constexpr int kLifeline = 3;
constexpr int kReport = 4;
constexpr int kTickMs = 10;
constexpr int kTicksToExit = 50;

void complain(std::string_view text) { std::ignore = write(STDERR_FILENO, text.data(), text.size()); }

// Asio's sockets lack close-on-exec, and a child that kept them would keep faults from firing.
void keep_only(std::array<int, 5> descriptors) {
  for (int& descriptor : descriptors) descriptor = fcntl(descriptor, F_DUPFD, descriptors.size());
  int place = 0;
  for (const int descriptor : descriptors) dup2(descriptor, place++);
  closefrom(place);
}

[[noreturn]] void become_command(const SupervisorPlan& plan) {
  closefrom(kLifeline);
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  for (const int ignored : {SIGPIPE, SIGXFSZ}) std::ignore = std::signal(ignored, SIG_DFL);
  environ = plan.environment;
  if (chdir(plan.folder) == 0) execvp(plan.arguments[0], plan.arguments);
  for (const char* part :
       {"cannot run ", static_cast<const char*>(plan.arguments[0]), ": ", strerrordesc_np(errno), "\n"}) {
    complain(part);
  }
  _exit(127);
}

pid_t parent_of(int proc, const char* id) {
  const int folder = openat(proc, id, O_RDONLY | O_DIRECTORY);
  const int file = openat(folder, "stat", O_RDONLY);
  std::array<char, 256> buffer{};
  const ssize_t size = read(file, buffer.data(), buffer.size());
  close(file);
  close(folder);
  // The line reads "id (name) S parent ...".
  std::string_view stat(buffer.data(), size < 0 ? 0 : size);
  stat.remove_prefix(std::min(stat.size(), stat.rfind(')') + 4));
  return parse_number<pid_t>(stat.substr(0, stat.find(' '))).value_or(0);
}

/// Orphans come to this process, so its children are the roots of all that is left.
void signal_children(int signal) {
  const int proc = open("/proc", O_RDONLY | O_DIRECTORY);
  alignas(dirent64) std::array<char, 8192> entries{};
  for (ssize_t size = 0; (size = getdents64(proc, entries.data(), entries.size())) > 0;) {
    for (ssize_t offset = 0; offset < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(entries.data() + offset);
      offset += entry->d_reclen;
      const auto id = parse_number<pid_t>(entry->d_name);
      if (!id || parent_of(proc, entry->d_name) != getpid()) continue;
      if (kill(-*id, signal) != 0) kill(*id, signal);
    }
  }
  close(proc);
}

/// Whether any child is left.
bool reap(pid_t command) {
  int status = 0;
  pid_t ended = 0;
  while ((ended = waitpid(-1, &status, WNOHANG)) > 0) {
    if (ended == command) std::ignore = write(kReport, &status, sizeof status);
  }
  return ended == 0;
}

void end_descendants(pid_t command) {
  signal_children(SIGTERM);
  for (int tick = 0; reap(command); ++tick) {
    if (tick >= kTicksToExit) signal_children(SIGKILL);
    sigset_t child;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    const timespec wait{0, kTickMs * 1'000'000L};
    sigtimedwait(&child, nullptr, &wait);
  }
}

[[noreturn]] void supervise(const SupervisorPlan& plan) {
  keep_only(plan.descriptors);
  setsid();
  // Another name, so that killing faultdrill by name leaves this to clean up.
  prctl(PR_SET_NAME, "drill-warden");
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  sigset_t signals;
  sigfillset(&signals);
  sigprocmask(SIG_SETMASK, &signals, nullptr);
  std::ignore = std::signal(SIGCHLD, SIG_DFL);

  const pid_t command = _Fork();
  if (command == 0) become_command(plan);
  if (command < 0) complain("cannot fork\n");
  close_range(STDIN_FILENO, STDERR_FILENO, 0);

  std::array<pollfd, 2> watched{{{kLifeline, POLLIN}, {signalfd(-1, &signals, 0), POLLIN}}};
  while (watched[0].revents == 0) {
    if (!reap(command)) _exit(0);
    poll(watched.data(), watched.size(), -1);
    signalfd_siginfo signal{};
    if (watched[1].revents != 0) std::ignore = read(watched[1].fd, &signal, sizeof signal);
  }
  char request = 0;
  const bool parent_died = read(kLifeline, &request, 1) == 0;
  end_descendants(command);
  if (parent_died && plan.scratch) execl("/bin/rm", "rm", "-rf", "--", plan.scratch, nullptr);
  _exit(0);
}

}  // namespace

pid_t start_supervisor(const SupervisorPlan& plan) {
  const pid_t supervisor = _Fork();
  if (supervisor == 0) supervise(plan);
  return supervisor;
}

}  // namespace faultdrill
