#include "gateway/stages/idempotency.hpp"

#include <fmt/format.h>

#include "common/base/on_exit.hpp"

namespace faultdrill::gateway {

namespace {

struct IdempotencyKey {
  static Task<Result> run(Job& job, const Next& next) {
    const std::string& header = job.tool.idempotency;
    if (job.tool.effect != Effect::write || header.empty() || find_value(job.request.headers, header))
      co_return co_await next(job);
    // A layer further out never sees the key, so each of its retries gets a new one, as it would from a real proxy.
    const Pairs given = job.request.headers;
    job.request.headers.push_back({header, fmt::format("{:016x}", job.random())});
    const OnExit restore([&] { job.request.headers = given; });
    co_return co_await next(job);
  }
};

}  // namespace

Next with_idempotency_key(Next next) { return wrap<IdempotencyKey>(std::move(next)); }

}  // namespace faultdrill::gateway
