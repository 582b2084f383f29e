#include "common/net/waiting.hpp"

namespace faultdrill {

Sleep Signal::wait(Time at_most_until) {
  if (sleepers_.size() == sleepers_.capacity()) {
    std::erase_if(sleepers_, [](const auto& sleeper) { return sleeper.expired(); });
    sleepers_.reserve(2 * sleepers_.size());
  }
  auto sleeper = std::make_shared<Sleep::Sleeper>();
  sleepers_.push_back(sleeper);
  return {loop_, at_most_until, std::move(sleeper)};
}

void Signal::notify() {
  for (const auto& weak : std::exchange(sleepers_, {})) {
    if (const auto sleeper = weak.lock()) sleeper->timer = loop_.at(loop_.now(), sleeper->coroutine);
  }
}

void TaskGroup::add(Task<> task) {
  const auto entry = tasks_.insert(tasks_.end(), std::move(task));
  const auto finish = [this, entry] {
    try {
      entry->result();
    } catch (...) {
      if (!error_) error_ = std::current_exception();
    }
    changed_.notify();
    tasks_.erase(entry);
  };
  if (entry->running()) {
    entry->on_done(finish);
  } else {
    finish();
  }
}

Task<> TaskGroup::drain(size_t most) {
  while (!error_ && tasks_.size() > most) co_await changed_.wait();
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

}  // namespace faultdrill
