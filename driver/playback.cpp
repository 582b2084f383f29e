#include "driver/playback.hpp"

#include <queue>

namespace faultdrill {
namespace {

/// Calls recorded closer together than this are taken to have overlapped.
constexpr Duration kTogether = 50ms;

class Playback {
 public:
  Playback(Loop& loop, PlaybackHooks hooks)
      : loop_(loop), hooks_(std::move(hooks)), start_(loop.now()), call_ended_(loop), turns_(loop) {}

  Task<bool> play(std::vector<const Recording::Call*> calls, size_t at_once) {
    if (!calls.empty()) start_ -= calls.front()->at;
    for (const Recording::Call* call : calls) {
      if (start_ + call->at > loop_.now()) co_await sleep_until(loop_, start_ + call->at);
      if (!waiting_.contains(call->conversation)) co_await turns_.drain(at_once - 1);
      if (!answered_) break;
      const auto [queue, is_idle] = waiting_.try_emplace(call->conversation);
      queue->second.push(call);
      if (is_idle) turns_.add(converse(call->conversation));
    }
    co_await turns_.drain();
    co_return answered_;
  }

 private:
  Task<> converse(Id conversation) {
    for (auto& queue = waiting_.at(conversation); answered_ && !queue.empty(); queue.pop()) {
      const Recording::Call& call = *queue.front();
      while (follows_an_open_twin(call) || hooks_.not_before() > loop_.now()) {
        const Time until = follows_an_open_twin(call) ? kForever : hooks_.not_before();
        co_await call_ended_.wait(until);
      }
      open_.push_back(&call);
      const Driver::Result result = co_await hooks_.pursue(call, start_ + call.at);
      std::erase(open_, &call);
      call_ended_.notify();
      answered_ &= result.outcome != Outcome::no_answer;
    }
    waiting_.erase(conversation);
  }

  // Faults make calls last longer, and alike calls that overlap could not be told apart.
  [[nodiscard]] bool follows_an_open_twin(const Recording::Call& call) const {
    return std::ranges::any_of(open_, [&](const Recording::Call* open) {
      return open->digest == call.digest && std::chrono::abs(call.at - open->at) > kTogether;
    });
  }

  Loop& loop_;
  PlaybackHooks hooks_;
  Time start_;
  bool answered_ = true;
  /// The calls that are open or due, by conversation.
  std::unordered_map<Id, std::queue<const Recording::Call*>> waiting_;
  std::vector<const Recording::Call*> open_;
  Signal call_ended_;
  TaskGroup turns_;
};

}  // namespace

Task<bool> play_back(Loop& loop, std::vector<const Recording::Call*> calls, size_t at_once, PlaybackHooks hooks) {
  Playback playback(loop, std::move(hooks));
  co_return co_await playback.play(std::move(calls), at_once);
}

}  // namespace faultdrill
