#include "driver/timeskip/stack_clock.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "common/base/on_exit.hpp"
#include "common/base/text.hpp"
#include "driver/timeskip/proc_files.hpp"

namespace faultdrill {
namespace {

using timeskip::Hazard;
using timeskip::Page;
using timeskip::Sight;

// A stack that never really sleeps loses its claim to the next free processor. On a crowded machine it then runs
// hundreds of milliseconds later than in real time, so short waits are left as they are.
constexpr Duration kShortestCrowdedJump = 2s;
constexpr Duration kCrowdRemembered = 2s;

bool is_machine_crowded() {
  static const timeskip::Descriptor file = timeskip::open_to_read("/proc/loadavg");
  static const long cores = sysconf(_SC_NPROCESSORS_ONLN);
  // The line reads "0.1 0.2 0.3 RUNNABLE/ALL LAST".
  const std::string line = timeskip::read_whole(file);
  const std::string_view head = std::string_view(line).substr(0, line.find('/'));
  return parse_number<long>(head.substr(head.rfind(' ') + 1)).value_or(0) > 2 * cores;
}

std::string_view describe(Hazard hazard) {
  switch (hazard) {
    case Hazard::kernel_timer:
      return "the stack sets an alarm or a timer that the kernel keeps";
    case Hazard::socket_timeout:
      return "the stack sets a socket timeout that the kernel keeps";
    case Hazard::outside_peer:
      return "the stack talks to something outside the run";
    case Hazard::escaped_child:
      return "the stack starts a child with a cleared environment, which cannot share the clock";
    default:
      return "the stack looks up a file that it has changed, and a file's time cannot jump";
  }
}

}  // namespace

StackClock::StackClock(Loop& loop, Options options) : loop_(loop), options_(std::move(options)) {
  for (const uint16_t port : options_.ports) page_.own_ports.add(port);
}

void StackClock::add_to(Pairs& environment) const {
  const auto preload = std::ranges::find(environment, "LD_PRELOAD", &Pair::name);
  if (preload == environment.end()) {
    environment.push_back({"LD_PRELOAD", page_.library_path.data()});
  } else {
    // Last, because a sanitizer's or an allocator's library must stay first.
    preload->value += fmt::format(":{}", page_.library_path.data());
  }
  environment.push_back({timeskip::kPageVariable, page_.page_path.data()});
}

std::shared_ptr<void> StackClock::hold(Hold cause) {
  blame(cause);
  // Files that the start-up or a command writes are not the stack's way to keep time.
  page_.fresh_since = std::numeric_limits<int64_t>::max();
  ++holds_;
  return std::make_shared<OnExit>([this, held = loop_.hold_clock()] {
    if (--holds_ > 0) return;
    page_.fresh_since = (loop_.wall_now() - loop_.offset()).time_since_epoch().count();
    blame(Hold::working);
  });
}

void StackClock::blame(Hold cause) {
  const Duration now = loop_.real_now();
  if (!gave_up_) held_[cause_] += now - cause_since_;
  cause_ = cause;
  cause_since_ = now;
}

const std::map<Hold, Duration>& StackClock::held() {
  blame(cause_);
  return held_;
}

void StackClock::give_up(const std::string& why) {
  if (std::exchange(gave_up_, true)) return;
  page_.is_off = true;
  options_.on_unsafe(why);
}

void StackClock::check_reports() {
  if (page_.hazard != Hazard::none) give_up(std::string(describe(page_.hazard.load())));
  if (const uint16_t port = page_.dialed_ports.one_not_in(page_.own_ports))
    give_up(fmt::format("the stack talks to port {}, which is outside the run", port));
}

void StackClock::forget_reports() {
  page_.hazard = Hazard::none;
  page_.dialed_ports.clear();
}

Duration StackClock::look() {
  if (gave_up_) return {};
  if (is_machine_crowded()) crowded_until_ = loop_.real_now() + kCrowdRemembered;
  seen_ = page_.clock;
  Duration allowed = kForever;
  const Sight sight = survey(allowed);
  check_reports();
  if (!sight.unsafe.empty()) give_up(sight.unsafe);
  blame(sight.is_clear() ? Hold::near_timer : sight.hold);
  return sight.is_clear() && !gave_up_ ? allowed : Duration();
}

Sight StackClock::survey(Duration& allowed) {
  const Duration start = loop_.real_now();
  std::vector<pid_t> roots;
  for (Process* process : options_.processes()) {
    if (!process->exited() && process->input().has_unread_output()) return {Hold::in_flight};
    roots.push_back(process->supervisor());
  }
  timeskip::Threads::Sleepers before;
  if (Sight sight = threads_.list(roots, before); !sight.is_clear()) return sight;

  std::set<pid_t> processes;
  std::set<pid_t> threads;
  for (const auto& sleeper : before) {
    processes.insert(sleeper.process);
    threads.insert(sleeper.thread);
  }
  std::set<pid_t> published;
  for (const timeskip::Waiter& waiter : page_.waiters) {
    // A thread that was killed leaves its entry behind.
    if (const pid_t thread = waiter.thread; thread != 0 && threads.contains(thread)) {
      // It may have missed a signal between two slices, and will wake when this one ends.
      if (page_.signals.at(waiter.counter) != waiter.signals_seen) return {Hold::working};
      published.insert(thread);
      allowed = std::min(allowed, Duration(waiter.most_offset));
    }
  }
  Sight sight = threads_.examine(before, published);
  if (sight.is_clear()) sight = sockets_.examine(processes, page_.own_ports, loop_.wires());

  // Nothing seen counts, for or against, unless the stack stood still throughout.
  timeskip::Threads::Sleepers after;
  const bool stood_still = threads_.list(roots, after).is_clear() && after == before && page_.clock == seen_;
  page_.look_time = (3 * page_.look_time + (loop_.real_now() - start).count()) / 4;
  return stood_still ? sight : Sight{Hold::working};
}

bool StackClock::move_to(Duration offset) {
  if (loop_.real_now() < crowded_until_ && offset - loop_.offset() < kShortestCrowdedJump) {
    blame(Hold::busy_machine);
    return false;
  }
  const auto microseconds = static_cast<uint64_t>(offset.count());
  if (microseconds >= Page::kStir) return false;
  if (!page_.clock.compare_exchange_strong(seen_, seen_ - Page::offset_in(seen_) + microseconds)) return false;
  blame(Hold::working);
  return true;
}

}  // namespace faultdrill
