#include "gateway/stages/buffer.hpp"

#include "common/base/on_exit.hpp"

namespace faultdrill::gateway {
namespace {

struct Buffer {
  static Task<Result> run(Job& job, const Next& next) {
    const auto watcher = std::exchange(job.on_progress, nullptr);
    const OnExit restore([&] { job.on_progress = watcher; });
    co_return co_await next(job);
  }
};

}  // namespace

Next with_buffer(Next next) { return wrap<Buffer>(std::move(next)); }

}  // namespace faultdrill::gateway
