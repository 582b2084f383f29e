#include "gateway/stages/destinations.hpp"

#include <numeric>

namespace faultdrill::gateway {

Destinations::Destinations(const Context& context, const std::vector<Destination>& all) {
  for (const Destination& each : all) {
    Stage breaker = each.breaker ? make_breaker(context.within(each.name), *each.breaker) : nullptr;
    all_.push_back({each, std::move(breaker), std::vector<int>(each.pool.size())});
  }
}

Task<Result> Destinations::send_to_one(const Live& one, Job& job, const Next& next) {
  if (!one.options.backend.empty()) job.backend = one.options.backend;
  return one.breaker ? one.breaker(job, next) : next(job);
}

// Weighted round robin within the first priority that has a candidate.
size_t Destinations::take_turn(Live& pool, const std::vector<size_t>& candidates) {
  const std::vector<Destination::Member>& members = pool.options.pool;
  size_t chosen = std::ranges::min(candidates, {}, [&](size_t each) { return members[each].priority; });
  int total = 0;
  for (const size_t each : candidates) {
    if (members[each].priority != members[chosen].priority) continue;
    pool.credit[each] += members[each].weight;
    total += members[each].weight;
    if (pool.credit[each] > pool.credit[chosen]) chosen = each;
  }
  pool.credit[chosen] -= total;
  return chosen;
}

Task<Result> Destinations::send(const std::string& name, Job& job, const Next& next) {
  const auto named = std::ranges::find_if(all_, [&](const Live& each) { return each.options.name == name; });
  Live& live = named == all_.end() ? all_.front() : *named;
  if (live.options.pool.empty()) co_return co_await send_to_one(live, job, next);
  std::vector<size_t> candidates(live.options.pool.size());
  std::iota(candidates.begin(), candidates.end(), 0);
  while (true) {
    const size_t member = take_turn(live, candidates);
    std::erase(candidates, member);
    Result result = co_await send_to_one(all_[live.options.pool[member].place], job, next);
    if (result.kind != Result::Kind::circuit_open || candidates.empty()) co_return result;
  }
}

}  // namespace faultdrill::gateway
