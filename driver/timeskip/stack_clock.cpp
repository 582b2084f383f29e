#include "driver/timeskip/stack_clock.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "common/base/on_exit.hpp"

namespace faultdrill {
namespace {

using timeskip::Hazard;
using timeskip::Page;
using timeskip::Sight;

/// A stack rests long enough between such jumps to need no processor of its own.
constexpr Duration kShortestCrowdedJump = 2s;
constexpr Duration kBusyAfterJump = 50ms;
/// A stack that offers no jump is still surveyed this often, since it may have become unsafe.
constexpr Duration kLongestUnsurveyed = 500ms;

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
  crowding_.busy_until(kForever);
  return std::make_shared<OnExit>([this, held = loop_.hold_clock()] {
    if (--holds_ > 0) return;
    crowding_.busy_until(loop_.real_now());
    next_survey_ = {};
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

Duration StackClock::first_deadline() const {
  Duration first = kForever;
  for (const timeskip::Waiter& waiter : page_.waiters) {
    if (const pid_t thread = waiter.thread; thread != 0 && sleepers_.contains(thread))
      first = std::min(first, Duration(waiter.most_offset));
  }
  return first;
}

Duration StackClock::look(Duration wanted) {
  check_reports();
  if (gave_up_) return {};
  const bool has_room = crowding_.has_room(loop_.real_now());
  const auto obstacle = [&](Duration offset) {
    if (offset <= loop_.offset()) return Hold::near_timer;
    return has_room || offset - loop_.offset() >= kShortestCrowdedJump ? Hold::none : Hold::busy_machine;
  };
  // A survey costs a millisecond, so it is left out where the page alone rules out a jump.
  if (const Hold hold = obstacle(std::min(wanted, first_deadline()));
      hold != Hold::none && loop_.real_now() < next_survey_) {
    blame(hold);
    return {};
  }
  seen_ = page_.clock;
  const Sight sight = survey();
  check_reports();
  if (!sight.unsafe.empty()) give_up(sight.unsafe);
  if (!sight.is_clear() || gave_up_) {
    blame(sight.hold);
    return {};
  }
  next_survey_ = loop_.real_now() + kLongestUnsurveyed;
  const Duration allowed = std::min(wanted, first_deadline());
  const Hold hold = obstacle(allowed);
  blame(hold == Hold::none ? Hold::near_timer : hold);
  return hold == Hold::none ? allowed : Duration();
}

Sight StackClock::survey() {
  const Duration start = loop_.real_now();
  std::vector<pid_t> roots;
  for (Process* process : options_.processes()) {
    if (!process->exited() && process->input().has_unread_output()) return {Hold::in_flight};
    roots.push_back(process->supervisor());
  }
  timeskip::Threads::Sleepers before;
  if (Sight sight = threads_.list(roots, before); !sight.is_clear()) return sight;

  std::set<pid_t> processes;
  sleepers_.clear();
  for (const auto& sleeper : before) {
    processes.insert(sleeper.process);
    sleepers_.insert(sleeper.thread);
  }
  std::set<pid_t> published;
  for (const timeskip::Waiter& waiter : page_.waiters) {
    if (const pid_t thread = waiter.thread; thread != 0 && sleepers_.contains(thread)) {
      // It may have missed a signal between two slices, and will wake when this one ends.
      if (page_.signals.at(waiter.counter) != waiter.signals_seen) return {Hold::working};
      published.insert(thread);
    }
  }
  Sight sight = threads_.examine(before, published);
  if (sight.is_clear() && page_.unix_visitors > 0) sight.unsafe = describe(Hazard::outside_peer);
  if (sight.is_clear()) sight = sockets_.examine(processes, page_.own_ports, loop_.wires());

  // Nothing seen counts, for or against, unless the stack stood still throughout.
  timeskip::Threads::Sleepers after;
  const bool stood_still = threads_.list(roots, after).is_clear() && after == before && page_.clock == seen_;
  page_.look_time = (3 * page_.look_time + (loop_.real_now() - start).count()) / 4;
  return stood_still ? sight : Sight{Hold::working};
}

bool StackClock::move_to(Duration offset) {
  const auto microseconds = static_cast<uint64_t>(offset.count());
  if (microseconds >= Page::kStir) return false;
  if (!page_.clock.compare_exchange_strong(seen_, seen_ - Page::offset_in(seen_) + microseconds)) return false;
  crowding_.busy_until(loop_.real_now() + kBusyAfterJump);
  blame(Hold::working);
  return true;
}

}  // namespace faultdrill
