#include "gateway/stages/flow.hpp"

#include "common/base/on_exit.hpp"
#include "common/net/waiting.hpp"
#include "gateway/stages/flow_call.hpp"

namespace faultdrill::gateway::flow {
namespace {

enum class Exit : uint8_t { go_on, finished, raised };

/// One attempt, under the step's timeout.
Task<Result> attempt(Loop& loop, const Forward& step, Call& call) {
  Job& job = call.job;
  bool has_head = false;
  const auto watcher = job.on_progress;
  const OnExit restore([&, deadline = job.deadline] {
    job.on_progress = watcher;
    job.deadline = deadline;
  });
  job.on_progress = [&](const HttpMessage& so_far) {
    has_head = true;
    call.streaming = watcher && !step.buffers_response && is_success(so_far.status);
    if (call.streaming) watcher(so_far);
  };
  Task<Result> work = call.next(job);
  co_await wait_for(loop, work, loop.now() + step.timeout);
  if (work.running() && (!has_head || step.times_body)) co_return Result{Result::Kind::timeout};
  co_return co_await work;
}

class Runner {
 public:
  Runner(const Context& context, Flow flow, ReplyOptions replies)
      : loop_(context.loop),
        flow_(std::move(flow)),
        replies_(std::move(replies)),
        destinations_(context, flow_.destinations) {}

  Task<Result> run(Job& job, const Next& next) {
    Call call(job, next);
    const Exit exit = co_await perform(flow_.steps, call);
    if (exit == Exit::raised) {
      call.responded = true;
      co_await perform(flow_.on_error, call);
    }
    for (const auto& action : call.at_end) action();
    for (const auto& [name, value] : call.added_headers) set_value(call.response.headers, name, value);
    co_return Result{.response = std::move(call.response), .label = call.label};
  }

 private:
  Task<Exit> perform(const Steps& steps, Call& call) {
    for (const Step& step : steps) {
      Task<Exit> doing = std::visit([&](const auto& action) { return perform(action, call); }, step.action);
      const Exit exit = co_await doing;
      if (exit != Exit::go_on) co_return exit;
    }
    co_return Exit::go_on;
  }

  static Task<Exit> perform(const Assign& step, Call& call) {
    Value value = call.value_of(step.value);
    call.variables[step.variable] = std::move(value);
    co_return Exit::go_on;
  }

  static Task<Exit> perform(const Select& step, Call& call) {
    call.destination = text_of(call.value_of(step.destination));
    co_return Exit::go_on;
  }

  static Task<Exit> perform(const Edit& step, Call& call) {
    call.edit(step);
    co_return Exit::go_on;
  }

  static Task<Exit> perform(const Discard& /*step*/, Call& call) {
    call.response = {.status = 200};
    co_return Exit::go_on;
  }

  static Task<Exit> perform(const Finish& /*step*/, Call& /*call*/) { co_return Exit::finished; }

  Task<Exit> perform(const Branch& step, Call& call) {
    for (const auto& each : step.cases) {
      if (is_true(call.value_of(each.condition))) co_return co_await perform(each.steps, call);
    }
    co_return Exit::go_on;
  }

  Task<Exit> perform(const Repeat& step, Call& call) {
    for (int attempt = 1;; ++attempt) {
      const Exit exit = co_await perform(step.steps, call);
      if (exit != Exit::go_on || attempt == step.attempts || !is_true(call.value_of(step.condition))) co_return exit;
      co_await sleep_for(loop_, step.backoff.wait(attempt, call.job.random.unit(), 0));
    }
  }

  Task<Exit> perform(const Gate& step, Call& call) {
    int& inside = inside_[&step];
    if (inside == step.most) co_return throttle(call, 0s, "");
    ++inside;
    const OnExit leave([&inside] { --inside; });
    co_return co_await perform(step.steps, call);
  }

  Task<Exit> perform(const Limit& step, Call& call) {
    const std::pair key(&step, text_of(call.value_of(step.key)));
    RateLimiter& limiter = limiters_.try_emplace(key, step.rate).first->second;
    if (const Duration wait = limiter.wait(loop_.now()); wait > 0s)
      co_return throttle(call, wait, step.wait_header, step.status);
    const auto count = [this, &step, &call, &limiter] {
      const bool counts = !step.counts_if || is_true(call.value_of(*step.counts_if));
      for (int unit = 0; counts && unit < step.weight; ++unit) limiter.charge(loop_.now());
      add_header(call, step.remaining_header, limiter.room(loop_.now()));
      add_header(call, step.total_header, step.rate.rate.count);
    };
    if (step.counts_if) {
      call.at_end.emplace_back(count);
    } else {
      count();
    }
    co_return Exit::go_on;
  }

  Task<Exit> perform(const Forward& step, Call& call) {
    const Next timed = [&](Job& /*job*/) { return attempt(loop_, step, call); };
    Result result = co_await destinations_.send(call.destination, call.job, timed);
    if (!step.keeps_request_body && !result.rejected()) call.job.request.body.clear();
    call.job.broke_off |= call.streaming && result.kind != Result::Kind::response;
    call.take(std::move(result), replies_);
    if (call.streaming) co_return Exit::finished;
    const bool raises = call.responded ? step.raises_status && call.response.status >= 400 : step.raises_failure;
    co_return raises ? Exit::raised : Exit::go_on;
  }

  static void add_header(Call& call, const std::string& name, double count) {
    if (!name.empty()) call.added_headers.push_back({name, std::to_string(static_cast<int>(std::max(0.0, count)))});
  }

  static Exit throttle(Call& call, Duration wait, const std::string& wait_header, int status = 429) {
    call.take({.kind = Result::Kind::throttled, .wait = wait}, {.wait_header = wait_header});
    call.response.status = status;
    return Exit::raised;
  }

  Loop& loop_;
  Flow flow_;
  ReplyOptions replies_;
  Destinations destinations_;
  std::map<std::pair<const Limit*, std::string>, RateLimiter> limiters_;
  std::map<const Gate*, int> inside_;
};

}  // namespace

Next with_flow(Next next, const Context& context, const Flow& flow, const ReplyOptions& replies) {
  return wrap<Runner>(std::move(next), context, flow, replies);
}

}  // namespace faultdrill::gateway::flow
