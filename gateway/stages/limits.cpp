#include "gateway/stages/limits.hpp"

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

struct ConcurrencyLimit {
  int most;
  /// Each open call holds a copy, so a cancelled one frees its place.
  std::shared_ptr<void> places = std::make_shared<int>();

  Task<Result> run(Job& job, const Next& next) const {
    if (places.use_count() > most) co_return Result{.kind = Result::Kind::throttled, .wait = 1s};
    const std::shared_ptr<void> place = places;
    co_return co_await next(job);
  }
};

}  // namespace

Next with_rate_limit(Next next, const Context& context, const RateLimiter::Options& options) {
  return wrap<RateLimit>(std::move(next), context.loop, RateLimiter(options));
}

Next with_concurrency_limit(Next next, int most) { return wrap<ConcurrencyLimit>(std::move(next), most); }

}  // namespace faultdrill::gateway
