#include "common/net/loop.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

#include "common/base/error.hpp"
#include "common/base/machine.hpp"

namespace faultdrill {
namespace {

namespace asio = boost::asio;

constexpr Duration kLagProbeInterval = 20ms;
constexpr Duration kNoticeableLag = 5ms;
constexpr Duration kInFlightWait = 1ms;
/// Timers and sockets take turns, so that a burst of either delays the other by no more than this many callbacks.
constexpr int kTimersInTurn = 8;
constexpr int kEventsInTurn = 32;
constexpr Duration kShortestLookPause = 200us;
/// A look at other processes costs about this much.
constexpr Duration kShortestSharedJump = 1ms;

// An end that still reads is owed its peer's bytes, or, if the peer is not listed, its accept or its close.
bool has_bytes_in_flight(const Loop::Wires& wires) {
  return std::ranges::any_of(wires, [&](const auto& entry) {
    const auto peer = wires.find({entry.first.second, entry.first.first});
    return entry.second->reading && (peer == wires.end() || peer->second->sent > entry.second->received);
  });
}

}  // namespace

struct Loop::Reactor {
  // Other threads only post.
  asio::io_context io{BOOST_ASIO_CONCURRENCY_HINT_UNSAFE_IO};
  asio::executor_work_guard<asio::io_context::executor_type> work{io.get_executor()};
  asio::steady_timer alarm{io};
  Duration alarm_at = kForever;
};

Timer& Timer::operator=(Timer&& other) noexcept {
  cancel();
  loop_ = std::exchange(other.loop_, nullptr);
  key_ = other.key_;
  return *this;
}

void Timer::cancel() {
  if (loop_) std::exchange(loop_, nullptr)->timers_.erase(key_);
}

Loop::Loop() : reactor_(std::make_unique<Reactor>()) {}
Loop::~Loop() = default;

asio::io_context& Loop::io() { return reactor_->io; }

Duration Loop::real_now() const {
  return std::chrono::duration_cast<Duration>(std::chrono::steady_clock::now() - start_);
}

Timer Loop::at(Time when, std::function<void()> callback) {
  const Timer::Key key{when, ++timers_made_};
  timers_.emplace(key, std::move(callback));
  return {*this, key};
}

void Loop::post(std::function<void()> callback) { asio::post(reactor_->io, std::move(callback)); }

std::string describe_descriptor_shortage() {
  return fmt::format("too many open files: the limit is {}; raise it with ulimit -n", descriptor_limit());
}

void Loop::report_descriptor_shortage() {
  if (!on_shortage_) throw Error(describe_descriptor_shortage());
  if (!std::exchange(shortage_is_reported_, true)) on_shortage_(describe_descriptor_shortage());
}

void Loop::turn() {
  if (on_lag_) {
    const Duration real = real_now();
    if (real - back_by_ > kNoticeableLag) on_lag_(real - back_by_);
    back_by_ = real;
  }
  if (fire_due_timers()) {
    handle_ready_events();
    if (sharers_) last_stir_ = next_look_ = real_now();
  } else if (!handle_ready_events() && !(on_skip_ && try_skip())) {
    wait_for_work(longest_wait());
  }
}

bool Loop::handle_ready_events() {
  int handled = 0;
  while (handled < kEventsInTurn && reactor_->io.poll_one() > 0) ++handled;
  return handled > 0;
}

Duration Loop::longest_wait() const {
  if (!on_skip_) return on_lag_ ? kLagProbeInterval : kForever;
  if (!sharers_) return kInFlightWait;
  const Duration pause = next_look_ - real_now();
  return holds_.use_count() > 1 ? kLagProbeInterval : std::max(pause, kShortestLookPause);
}

bool Loop::fire_due_timers() {
  if (timers_.empty()) return false;
  const Time due = now();
  const uint64_t newest = timers_made_;
  int fired = 0;
  // Timers that these callbacks make wait a turn.
  for (; fired < kTimersInTurn && !timers_.empty(); ++fired) {
    const auto [when, number] = timers_.begin()->first;
    if (when > due || number > newest) break;
    timers_.extract(timers_.begin()).mapped()();
  }
  return fired > 0;
}

bool Loop::try_skip() {
  if (timers_.empty() || holds_.use_count() > 1) return false;
  const Time next = timers_.begin()->first.first;
  if (next >= kForever) return false;
  if (sharers_) return try_skip_with_sharers(next);
  if (has_bytes_in_flight(wires_)) return false;
  if (const Duration jump = next - now(); jump > 0s) {
    offset_ += jump;
    on_skip_(jump);
  }
  return true;
}

bool Loop::try_skip_with_sharers(Time next) {
  if (real_now() < next_look_ || next - now() < kShortestSharedJump) return false;
  const Duration allowed = sharers_->look(next - real_now());
  // Looks grow rarer while they fail, so that they do not slow the work that they wait for.
  next_look_ = real_now() + std::clamp((real_now() - last_stir_) / 8, kShortestLookPause, kLagProbeInterval);
  if (allowed - offset_ < kShortestSharedJump) return false;
  // What they sent just before they fell asleep.
  if (reactor_->io.poll_one() > 0) return true;
  const Duration offset = std::min(allowed, next - real_now());
  if (offset <= offset_ || !sharers_->move_to(offset)) return false;
  last_stir_ = real_now();
  const Duration before = std::exchange(offset_, offset);
  on_skip_(offset - before);
  return true;
}

void Loop::wait_for_work(Duration longest) {
  Duration wake = longest == kForever ? kForever : real_now() + longest;
  if (!timers_.empty()) wake = std::min(wake, timers_.begin()->first.first - offset_);
  Reactor& reactor = *reactor_;
  if (wake < reactor.alarm_at) {
    reactor.alarm_at = wake;
    reactor.alarm.expires_at(start_ + wake);
    reactor.alarm.async_wait([&reactor](const boost::system::error_code& cancelled) {
      if (!cancelled) reactor.alarm_at = kForever;
    });
  }
  back_by_ = std::max(back_by_, reactor.alarm_at);
  reactor.io.run_one();
}

}  // namespace faultdrill
