#include "runner/interrupt.hpp"

#include "common/base/on_exit.hpp"

namespace faultdrill {

void Interrupt::raise() {
  const std::lock_guard lock(mutex_);
  raised_ = true;
  for (const auto& wake : wakers_) wake();
}

Task<> Interrupt::wait(Loop& loop) {
  const auto woken = std::make_shared<Signal>(loop);
  std::unique_lock lock(mutex_);
  const auto entry = wakers_.emplace(wakers_.end(), [&loop, woken] { loop.post([woken] { woken->notify(); }); });
  lock.unlock();
  const OnExit leave_list([this, entry] {
    const std::lock_guard leaving(mutex_);
    wakers_.erase(entry);
  });
  if (!raised_) co_await woken->wait();
}

Task<bool> finishes_before(Loop& loop, Task<>& work, Interrupt& interrupt) {
  Task<> raised = interrupt.wait(loop);
  if (work.running() && raised.running()) {
    const auto either = std::make_shared<Signal>(loop);
    work.on_done([either] { either->notify(); });
    raised.on_done([either] { either->notify(); });
    co_await either->wait();
  }
  co_return !work.running();
}

}  // namespace faultdrill
