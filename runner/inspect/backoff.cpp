#include "runner/inspect/backoff.hpp"

#include "runner/inspect/waits.hpp"

namespace faultdrill::inspect {
namespace {

constexpr int kBatch = 16;
/// Enough to place the top of a full jitter within 5%.
constexpr size_t kMostCalls = 240;
constexpr size_t kEnoughWithoutJitter = 16;
/// In real time.
constexpr Duration kSamplingTime = 6s;

}  // namespace

Task<std::optional<Backoff>> measure_backoff(Isolation& isolation, std::vector<std::string> faults) {
  Lab& lab = isolation.lab();
  const Duration give_up = lab.loop().real_now() + kSamplingTime;
  SeenCalls sample;
  // Overlapping calls save time, under a fault that opens no breaker. If each does, the calls go one by one.
  size_t next_fault = lab.most_at_once() > 1 ? 0 : faults.size();
  while (sample.size() < kMostCalls && (lab.loop().real_now() < give_up || sample.size() < kFewestToJudgeJitter)) {
    if (next_fault < faults.size()) {
      const SeenCalls calls =
          co_await isolation.calls(lasting(faults[next_fault]), std::min(kBatch, lab.most_at_once()));
      if (calls.front().masked) {
        ++next_fault;
        continue;
      }
      sample.insert(sample.end(), calls.begin(), calls.end());
    } else {
      sample.push_back(co_await isolation.call(lasting(faults.front())));
    }
    if (sample.size() < kEnoughWithoutJitter) continue;
    const std::optional<Backoff> backoff = read_backoff(sample);
    if (!backoff || backoff->jitter == Jitter::none) break;
  }
  co_return read_backoff(sample);
}

}  // namespace faultdrill::inspect
