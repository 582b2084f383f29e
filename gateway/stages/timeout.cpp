#include "gateway/stages/timeout.hpp"

#include "common/net/waiting.hpp"

namespace faultdrill::gateway {
namespace {

struct Timeout {
  Loop& loop;
  Duration limit;

  Task<Result> run(Job& job, const Next& next) const {
    const Time outer = job.deadline;
    const Time deadline = loop.now() + limit;
    job.deadline = std::min(outer, deadline);
    Task<Result> work = next(job);
    co_await wait_for(loop, work, deadline);
    job.deadline = outer;
    co_return work.running() ? Result{Result::Kind::timeout} : work.result();
  }
};

}  // namespace

Next with_timeout(Next next, const Context& context, Duration limit) {
  return wrap<Timeout>(std::move(next), context.loop, limit);
}

}  // namespace faultdrill::gateway
