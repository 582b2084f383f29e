#include "runner/workers.hpp"

#include <atomic>
#include <thread>

namespace faultdrill {

size_t worker_count(const StackFile& stack, const RunOptions& options) {
  constexpr size_t kJobsForEachCore = 16;
  constexpr size_t kMostJobs = 64;
  constexpr size_t kDescriptorsForEachJob = 128;
  // A sandbox is seldom built for load.
  constexpr size_t kJobsOnOneUpstream = 8;
  constexpr size_t kMemoryForEachJob = size_t{512} << 20;
  if (stack.has_fixed_address()) return 1;
  if (options.jobs != 0) return options.jobs;
  const size_t most = std::clamp<size_t>(descriptor_limit() / kDescriptorsForEachJob, 1, kMostJobs);
  if (!stack.backend.upstreams.empty()) return std::min(most, kJobsOnOneUpstream);
  if (stack.gateway && !options.real_time) return std::min<size_t>(most, processor_count());
  // Scenarios mostly wait, so memory runs out before the processors do.
  return std::min(
      {most, kJobsForEachCore * processor_count(), std::max<size_t>(2, memory_bytes() / kMemoryForEachJob)});
}

void side_by_side(size_t count, size_t workers, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  std::vector<std::jthread> threads;
  while (threads.size() < std::min(workers, count)) {
    threads.emplace_back([&] {
      for (size_t number = next++; number < count; number = next++) work(number);
    });
  }
}

}  // namespace faultdrill
