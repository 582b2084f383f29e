#include "gateway/stages/limits.hpp"

#include "common/base/on_exit.hpp"
#include "common/net/waiting.hpp"

namespace faultdrill::gateway {
namespace {

struct RateLimit {
  Loop& loop;
  RateLimiter limiter;

  Task<Result> run(Job& job, const Next& next) {
    if (const Duration wait = limiter.take(loop.now()); wait > 0s)
      co_return Result{.kind = Result::Kind::throttled, .wait = wait};
    co_return co_await next(job);
  }
};

class ConcurrencyLimit {
 public:
  ConcurrencyLimit(Loop& loop, CallLimit limit) : limit_(limit), freed_(loop) {}

  Task<Result> run(Job& job, const Next& next) {
    if (open_ + queued_ >= limit_.most + limit_.queue) co_return Result{.kind = Result::Kind::throttled, .wait = 1s};
    if (open_ + queued_ >= limit_.most) co_await wait_in_queue();
    ++open_;
    const OnExit leave([this] {
      --open_;
      freed_.notify();
    });
    co_return co_await next(job);
  }

 private:
  // Sleepers wake, and so go back to sleep, in the order in which they came.
  Task<> wait_in_queue() {
    ++queued_;
    const OnExit leave([this] { --queued_; });
    while (open_ >= limit_.most) co_await freed_.wait();
  }

  CallLimit limit_;
  Signal freed_;
  int open_ = 0;
  int queued_ = 0;
};

}  // namespace

Next with_rate_limit(Next next, const Context& context, const RateLimiter::Options& options) {
  return wrap<RateLimit>(std::move(next), context.loop, RateLimiter(options));
}

Next with_concurrency_limit(Next next, const Context& context, CallLimit limit) {
  return wrap<ConcurrencyLimit>(std::move(next), context.loop, limit);
}

}  // namespace faultdrill::gateway
