#include "gateway/stages/reconcile.hpp"

namespace faultdrill::gateway {
namespace {

struct Reconciliation {
  Next send;

  Task<Result> run(Job& job, const Next& next) const {
    Result result = co_await next(job);
    if (result.succeeded() || !job.maybe_committed || !job.lookup) co_return result;
    const Tool reading{.name = job.tool.name, .effect = Effect::read};
    Job asking{.tool = reading, .request = *job.lookup, .random = job.random, .backend = job.backend};
    Result found = co_await send(asking);
    co_return found.succeeded() ? std::move(found) : std::move(result);
  }
};

}  // namespace

Next with_reconciliation(Next next, Next send) { return wrap<Reconciliation>(std::move(next), std::move(send)); }

}  // namespace faultdrill::gateway
