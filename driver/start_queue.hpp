#pragma once

#include <semaphore>

#include "common/base/on_exit.hpp"
#include "common/net/waiting.hpp"

namespace faultdrill {

/// Free places for programs that are starting. Threads share it.
using StartQueue = std::counting_semaphore<>;

/// The place is taken while the result lives.
inline Task<std::shared_ptr<void>> wait_to_start(Loop& loop, StartQueue& queue) {
  while (!queue.try_acquire()) co_await sleep_for(loop, 10ms);
  co_return std::make_shared<OnExit>([&queue] { queue.release(); });
}

}  // namespace faultdrill
