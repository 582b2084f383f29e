#pragma once

#include <map>
#include <set>
#include <vector>

#include "common/base/descriptor.hpp"
#include "driver/timeskip/sight.hpp"

namespace faultdrill::timeskip {

/// Every thread below some processes, as /proc shows them.
class Threads {
 public:
  struct Sleeper {
    pid_t process = 0;
    pid_t thread = 0;
    std::string name;
    /// Where its stack begins, which changes with each exec.
    std::string image;
    /// Its time on a processor and its number of turns there.
    std::string turns;

    bool operator==(const Sleeper&) const = default;
  };
  using Sleepers = std::vector<Sleeper>;

  /// Adds the roots' descendants to `sleepers`, and holds if one is awake. Two equal lists show that they all slept
  /// throughout the time between them.
  Sight list(const std::vector<pid_t>& roots, Sleepers& sleepers);
  /// Whether each shares the clock and waits for something that cannot be jumped over. `published` are the threads
  /// whose deadlines are known.
  Sight examine(const Sleepers& sleepers, const std::set<pid_t>& published);

 private:
  struct Files {
    Descriptor stat;
    Descriptor schedstat;
    Descriptor children;
    Descriptor syscall;
  };

  const Files& files_of(pid_t process, pid_t thread);
  std::string why_off_the_clock(const Sleeper& sleeper);

  std::map<pid_t, Files> files_;
  std::set<std::pair<pid_t, std::string>> on_the_clock_;
};

}  // namespace faultdrill::timeskip
