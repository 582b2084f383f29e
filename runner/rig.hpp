#pragma once

#include <atomic>

#include "common/base/machine.hpp"
#include "driver/driver.hpp"
#include "driver/pacer.hpp"
#include "driver/timeskip/stack_clock.hpp"
#include "runner/interrupt.hpp"
#include "runner/plan.hpp"
#include "runner/real_time.hpp"
#include "runner/replay_dealer.hpp"

namespace faultdrill {

/// What the jobs of one run share across threads.
struct RunShared {
  const StackFile& stack;
  const RunOptions& options;
  Interrupt& interrupt;
  /// Settled by the first launch.
  std::atomic<McpEra> era = stack.stack.era;
  /// Starting is the one thing that takes much processor time, so few stacks do it at once.
  StartQueue free_to_start{processor_count()};
  RealTime real_time{stack, options};
};

/// Both sides of one stack, wired to one loop and one history: the backend, the stack's current life, and the driver.
class Rig {
 public:
  Rig(RunShared& shared, RunInfo info, const std::filesystem::path& history_file);

  Loop& loop() { return loop_; }
  Recorder& recorder() { return recorder_; }
  Backend& backend() { return backend_; }
  [[nodiscard]] const StackFile& stack() const { return shared_.stack; }
  [[nodiscard]] const IntentTable& intents() const { return intents_; }
  [[nodiscard]] Time last_reached() const { return driver_.last_reached(); }
  /// Null unless the calls come from a recording.
  [[nodiscard]] Replay* replay() const { return shared_.options.replay; }
  /// Only in a replay.
  Dealer& dealer() { return *dealer_; }
  /// Only between start() and stop().
  Launch& launch() { return *launch_; }

  /// Starts the stack afresh, or resets one that is already running, and connects. Throws StackDown.
  Task<> start(const std::vector<const ToolOptions*>& tools);
  /// No call may be open.
  Task<> stop();

  /// When the promised rate next has room for a call.
  [[nodiscard]] Time next_call_at() const { return pacer_->next(); }
  Task<Driver::Result> pursue(const ToolOptions& tool, Driver::Manner manner);
  /// A call that meets no scripted fault.
  Task<Driver::Result> healthy_call(const ToolOptions& tool);

  /// From now on the loop throws if the stack proves unsafe after a jump.
  void stop_if_spoiled() { stops_if_spoiled_ = true; }
  /// Records what held the clock back, and gives why idle time was not skipped, or nothing.
  std::string settle_clock();
  /// Whether the stack proved unsafe after a jump, so that the history cannot be trusted.
  [[nodiscard]] bool is_spoiled() const { return !real_time_.empty() && loop_.offset() > 0s; }
  /// Whether the stack is launched with the clock library.
  [[nodiscard]] bool shares_clock() const { return clock_.has_value(); }
  [[nodiscard]] bool skips_time() const { return real_time_.empty(); }

 private:
  void skip_idle_time();
  void fall_back(const std::string& why);
  [[nodiscard]] std::shared_ptr<void> hold_launched_clock() { return clock_ ? clock_->hold(Hold::starting) : nullptr; }
  Task<> launch_and_connect(McpEra era);

  RunShared& shared_;
  Loop loop_;
  Random random_;
  Secrets secrets_;
  Recorder recorder_;
  IntentTable intents_;
  Backend backend_;
  Driver driver_;
  uint64_t launches_ = 0;
  std::optional<Pacer> pacer_;
  std::unique_ptr<Dealer> dealer_;
  std::string real_time_;
  bool stops_if_spoiled_ = false;
  std::optional<model::Endpoint> model_;
  std::optional<StackClock> clock_;
  std::unique_ptr<Launch> launch_;
  std::optional<gateway::Gateway> gateway_;
  std::optional<Connection> connection_;
};

/// Recorder options that write the file as the loop goes.
Recorder::Options recording_on(Loop& loop, std::filesystem::path file);

}  // namespace faultdrill
