#include "cli/process_setup.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

namespace faultdrill {

void prepare_for_limits() {
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
  constexpr rlim_t kEnough = 1 << 20;
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = std::max(limit.rlim_cur, std::min(limit.rlim_max, kEnough));
  setrlimit(RLIMIT_NOFILE, &limit);
  // Once there are threads, each doubling of the kernel's table of descriptors stalls its caller for over 10 ms.
  constexpr rlim_t kUsual = 16384;
  close(fcntl(STDERR_FILENO, F_DUPFD, static_cast<int>(std::min(limit.rlim_cur, kUsual) - 1)));
}

SignalWatch::SignalWatch(Interrupt& interrupt) {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM}) sigaddset(&signals, signal);
  // nohup asks that a closed terminal be ignored.
  struct sigaction hang_up{};
  if (sigaction(SIGHUP, nullptr, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  thread_ = std::jthread([signals, &interrupt](const std::stop_token& stop) {
    for (int signal = 0; sigwait(&signals, &signal) == 0 && !stop.stop_requested(); interrupt.raise()) {
      if (interrupt.raised()) _exit(128 + signal);
    }
  });
}

SignalWatch::~SignalWatch() {
  thread_.request_stop();
  pthread_kill(thread_.native_handle(), SIGINT);
}

}  // namespace faultdrill
