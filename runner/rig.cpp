#include "runner/rig.hpp"

#include <spdlog/spdlog.h>

namespace faultdrill {
namespace {

RunInfo started_now(RunInfo info, const Loop& loop) {
  info.started = format_iso_time(loop.wall_now());
  return info;
}

/// An upstream remembers the tokens and keys of an earlier run with the same seed, so it gets ones that are new.
Random unseen(Random random, const StackFile& stack, const Loop& loop) {
  return stack.backend.upstreams.empty() ? random : random.derive(loop.wall_now().time_since_epoch().count());
}

}  // namespace

Recorder::Options recording_on(Loop& loop, std::filesystem::path file) {
  return {.clock = [&loop] { return loop.now(); },
          .file = std::move(file),
          .defer = [&loop](std::function<void()> callback) { loop.post(std::move(callback)); }};
}

Rig::Rig(RunShared& shared, RunInfo info, const std::filesystem::path& history_file)
    : shared_(shared),
      random_(Random(info.seed).derive(info.scenario).derive(info.tool)),
      recorder_(started_now(std::move(info), loop_), recording_on(loop_, history_file)),
      // A replayed history holds the tokens of a run that may have had this seed.
      intents_(unseen(random_, shared.stack, loop_).derive(replay() ? "replay tokens" : "tokens")),
      backend_(loop_, shared.stack.backend, recorder_, secrets_, intents_, random_.derive("faults")),
      driver_(loop_, recorder_, intents_, secrets_, shared.stack.patterns) {
  loop_.watch_lag([this](Duration lag) { recorder_.record(Lagged{.by = lag}); });
  if (stack().stack.protocol == Protocol::agent) model_.emplace(loop_);
  const bool has_a_past = (stack().is_already_running() && !stack().stack.reset) || !stack().backend.upstreams.empty();
  if (replay()) dealer_ = std::make_unique<Dealer>(*replay(), has_a_past);
  real_time_ = shared.real_time.reason();
  if (real_time_.empty()) skip_idle_time();
}

void Rig::skip_idle_time() {
  if (!stack().gateway) {
    StackClock::Options options{.processes = [this] { return launch_ ? launch_->living() : std::vector<Process*>(); },
                                .on_unsafe = [this](const std::string& why) { fall_back(why); }};
    for (const auto& [name, address] : backend_.addresses()) options.ports.push_back(address.port);
    if (model_) options.ports.push_back(model_->address().port);
    try {
      clock_.emplace(loop_, std::move(options));
    } catch (const Error& error) {
      return fall_back(error.what());
    }
  }
  loop_.skip_idle_time([this](Duration jump) { recorder_.record(ClockSkipped{.by = jump}); },
                       clock_ ? &*clock_ : nullptr);
}

void Rig::fall_back(const std::string& why) {
  real_time_ = why;
  shared_.real_time.fall_back(why);
  if (stops_if_spoiled_ && is_spoiled()) throw Error(why);
}

std::string Rig::settle_clock() {
  stops_if_spoiled_ = false;
  if (!clock_) return real_time_;
  clock_->check_reports();
  for (const auto& [cause, time] : clock_->held()) {
    if (cause != Hold::none) recorder_.record(ClockHeld{.by = time, .cause = name_of(cause)});
  }
  return real_time_;
}

Task<> Rig::launch_and_connect(McpEra era) {
  co_await stop();
  const StackFile& file = stack();
  std::vector<Launch::BackendAddress> backends;
  std::vector<gateway::Upstream> upstreams;
  for (const auto& [name, address] : backend_.addresses()) {
    backends.push_back({name, address});
    upstreams.push_back({name, address});
  }
  launch_ = std::make_unique<Launch>(loop_, file.stack, std::move(backends), secrets_, clock_ ? &*clock_ : nullptr,
                                     model_ ? model_->address() : Address());
  if (file.gateway) {
    gateway_.emplace(gateway::Context{loop_, launch_->fillings(), file.stack.folder}, *file.gateway,
                     Address{.port = launch_->port()}, upstreams,
                     unseen(random_, file, loop_).derive("gateway").derive(++launches_));
  }
  if (file.stack.reset) co_await launch_->run(*file.stack.reset, "stack.reset");
  connection_.emplace(loop_, *launch_, file.stack, secrets_);
  if (model_) connection_->use_model(*model_, shared_.free_to_start);
  shared_.era = co_await connection_->open(era);
}

Task<> Rig::start(const std::vector<const ToolOptions*>& tools) {
  const auto clock_held = hold_launched_clock();
  std::shared_ptr<void> place;
  if (stack().stack.command) place = co_await wait_to_start(loop_, shared_.free_to_start);

  const McpEra era = shared_.era;
  Task<> first_try = launch_and_connect(era);
  co_await wait_for(loop_, first_try, kForever);
  if (launch_ && launch_->may_have_died_of_probe(era)) {
    co_await launch_and_connect(McpEra::handshake);
  } else {
    first_try.result();
  }
  for (const ToolOptions* tool : tools) connection_->require_tool(tool->info.name);
  if (stack().stack.protocol != Protocol::http && !model_)
    spdlog::debug("the stack speaks MCP in the {} era", name_of(shared_.era.load()));
  driver_.use(*connection_);
  // A stack that goes on running remembers its load.
  if (!pacer_ || !stack().is_already_running()) pacer_.emplace(tools.front()->info.promises, loop_.now());
  if (dealer_) dealer_->forget();
  recorder_.record(StackStarted());
}

Task<> Rig::stop() {
  const auto clock_held = hold_launched_clock();
  if (clock_) clock_->check_reports();
  connection_.reset();
  gateway_.reset();
  if (launch_) co_await launch_->stop();
  launch_.reset();
  if (clock_) clock_->forget_reports();
}

Task<Driver::Result> Rig::pursue(const ToolOptions& tool, Driver::Manner manner) {
  pacer_->reserve(loop_.now());
  std::optional<ToolOptions> dealt;
  if (dealer_ && !tool.recorded) dealt = dealer_->deal(tool, manner.purpose);
  const ToolOptions& called = dealt ? *dealt : tool;
  const OnExit hand_back([&] {
    if (dealer_) dealer_->take_back(called);
  });
  Driver::Result result = co_await driver_.pursue(called, std::move(manner));
  pacer_->settle(intents_[result.intent].attempts);
  if (result.outcome == Outcome::broken) co_await launch_->require_alive(100ms);
  co_return result;
}

Task<Driver::Result> Rig::healthy_call(const ToolOptions& tool) {
  co_await sleep_until(loop_, next_call_at());
  Driver::Manner manner{.purpose = Purpose::guard, .on_intent = [this](Id intent) { backend_.pin(intent, true); }};
  co_return co_await pursue(tool, std::move(manner));
}

}  // namespace faultdrill
