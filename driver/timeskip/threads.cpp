#include "driver/timeskip/threads.hpp"

#include <fmt/format.h>
#include <sys/syscall.h>

#include <algorithm>

#include "common/base/text.hpp"
#include "driver/timeskip/proc_files.hpp"
#include "driver/timeskip/shared_files.hpp"

namespace faultdrill::timeskip {
namespace {

enum class Waiting : uint8_t { untimed, timed, opening, unknown };

std::string folder_of(pid_t process, pid_t thread) { return fmt::format("/proc/{}/task/{}/", process, thread); }

/// From a line of /proc/PID/syscall: the number, then the arguments in hexadecimal.
Waiting kind_of_wait(std::string_view line) {
  const std::vector<std::string_view> words = split(line, ' ');
  if (words.size() < 7) return Waiting::unknown;
  const auto argument = [&](size_t place) { return std::stoull(std::string(words[place + 1]), nullptr, 16); };
  const auto timed_if = [](bool has_timeout) { return has_timeout ? Waiting::timed : Waiting::untimed; };
  switch (parse_number<int>(words[0]).value_or(-1)) {
#ifdef SYS_poll
    case SYS_poll:
      return timed_if(static_cast<int>(argument(2)) >= 0);
    case SYS_select:
      return timed_if(argument(4) != 0);
    case SYS_epoll_wait:
#endif
    case SYS_epoll_pwait:
      return timed_if(static_cast<int>(argument(3)) >= 0);
    case SYS_futex:
    case SYS_epoll_pwait2:
      return timed_if(argument(3) != 0);
    case SYS_ppoll:
    case SYS_rt_sigtimedwait:
      return timed_if(argument(2) != 0);
    case SYS_pselect6:
      return timed_if(argument(4) != 0);
    case SYS_nanosleep:
    case SYS_clock_nanosleep:
      return Waiting::timed;
#ifdef SYS_pause
    case SYS_pause:
#endif
    case SYS_read:
    case SYS_readv:
    case SYS_recvfrom:
    case SYS_recvmsg:
    case SYS_accept:
    case SYS_accept4:
    case SYS_wait4:
    case SYS_waitid:
    case SYS_rt_sigsuspend:
      return Waiting::untimed;
    case SYS_openat:
      return Waiting::opening;
    default:
      return Waiting::unknown;
  }
}

void add_children(const Descriptor& file, std::vector<pid_t>& processes) {
  const std::string children = read_whole(file);
  for (const std::string_view word : split(children, ' ')) {
    if (const auto child = parse_number<pid_t>(word)) processes.push_back(*child);
  }
}

}  // namespace

const Threads::Files& Threads::files_of(pid_t process, pid_t thread) {
  if (const auto known = files_.find(thread); known != files_.end()) return known->second;
  const std::string folder = folder_of(process, thread);
  Files files{open_to_read(folder + "stat"), open_to_read(folder + "schedstat"), open_to_read(folder + "children"),
              open_to_read(folder + "syscall")};
  return files_.emplace(thread, std::move(files)).first->second;
}

Sight Threads::list(const std::vector<pid_t>& roots, Sleepers& sleepers) {
  constexpr size_t kStackStartField = 25;
  constexpr size_t kMostStale = 16;
  std::vector<pid_t> processes;
  for (const pid_t root : roots) {
    const Files& files = files_of(root, root);
    if (files.children.get() < 0 || files.schedstat.get() < 0)
      return {.unsafe = "/proc does not show the stack's children and their use of the processor"};
    // A supervisor that is awake has an exit to report.
    if (!contains(read_whole(files.stat), ") S ")) return {Hold::working};
    add_children(files.children, processes);
  }
  for (size_t next = 0; next < processes.size(); ++next) {
    const pid_t process = processes[next];
    const auto threads = numbered_entries(fmt::format("/proc/{}/task", process));
    if (!threads) return {Hold::working};
    for (const pid_t thread : *threads) {
      const Files& files = files_of(process, thread);
      // The line reads "id (name) S ...".
      const std::string stat = read_whole(files.stat);
      if (stat.empty() || files.children.get() < 0 || files.schedstat.get() < 0) {
        files_.erase(thread);
        return {Hold::working};
      }
      const size_t name_start = stat.find('(') + 1;
      const size_t name_end = stat.rfind(')');
      const std::vector<std::string_view> fields = split(std::string_view(stat).substr(name_end + 2), ' ');
      if (fields[0] == "Z") continue;
      if (fields[0] != "S") return {Hold::working};
      sleepers.push_back({process, thread, stat.substr(name_start, name_end - name_start),
                          std::string(fields.at(kStackStartField)), read_whole(files.schedstat)});
      add_children(files.children, processes);
    }
  }
  if (files_.size() > sleepers.size() + roots.size() + kMostStale) files_.clear();
  return {};
}

std::string Threads::why_off_the_clock(const Sleeper& sleeper) {
  if (on_the_clock_.contains({sleeper.process, sleeper.image})) return "";
  const std::string folder = folder_of(sleeper.process, sleeper.thread);
  if (is_go_program(folder + "exe")) return "is a Go program, which reads the kernel's clock directly";
  // The page, unlike the library, is mapped only once the library has run.
  if (!contains(read_whole(open_to_read(folder + "maps")), SharedFiles::kPageName))
    return "did not load the clock library, as static programs and those with a cleared environment do not";
  on_the_clock_.emplace(sleeper.process, sleeper.image);
  return "";
}

Sight Threads::examine(const Sleepers& sleepers, const std::set<pid_t>& published) {
  Sight sight;
  for (const Sleeper& sleeper : sleepers) {
    const auto unsafe = [&](std::string_view why) {
      return Sight{.unsafe = fmt::format("{} {}", printable(sleeper.name), why)};
    };
    const std::string call = read_whole(files_of(sleeper.process, sleeper.thread).syscall);
    if (call.empty()) return unsafe("cannot be watched without permission to trace it");
    if (const std::string why = why_off_the_clock(sleeper); !why.empty()) return unsafe(why);
    const Waiting waiting = kind_of_wait(call);
    if (waiting == Waiting::timed && !published.contains(sleeper.thread))
      return unsafe("waits with a timeout that the clock library cannot see");
    // .NET's debugger thread waits for good to open a named pipe.
    if (waiting == Waiting::opening && !sleeper.name.starts_with(".NET Debug"))
      return unsafe("waits to open a named pipe, whose other end may not share the clock");
    if (waiting == Waiting::unknown) sight.hold = call.starts_with("running") ? Hold::working : Hold::odd_wait;
  }
  return sight;
}

}  // namespace faultdrill::timeskip
