#include "runner/inspect/opening.hpp"

#include "runner/inspect/outage.hpp"

namespace faultdrill::inspect {
namespace {

/// Adds the call's results, and gives the latest moment at which it shows the breaker closed.
Time add_results(const SeenCall& call, BreakerCounts counts, bool from_start, std::vector<Result>& results) {
  Time closed_at = call.start;
  if (counts == BreakerCounts::calls) {
    const SeenAttempt& last = call.attempts.back();
    if (from_start) results.push_back({call.start, call.start, call.start});
    if (call.answered && (last.failed || !from_start))
      results.push_back({last.end, call.end, call.end, last.failed, !from_start});
    return closed_at;
  }
  for (size_t position = 0; position < call.attempts.size(); ++position) {
    const SeenAttempt& attempt = call.attempts[position];
    if (position > 0) closed_at = std::max(results.back().to, attempt.start - call.noise);
    const bool is_last = position + 1 == call.attempts.size();
    if (is_last && !call.answered && attempt.end == call.end) break;
    const Time next_move = is_last ? call.end : call.attempts[position + 1].start;
    const Time from = std::min(attempt.end, next_move);
    // After a stall, a stack still reads a response before a call that was sent later.
    results.push_back({from, std::min(next_move, from + call.usual_noise), from, attempt.failed});
  }
  return closed_at;
}

bool has_unclear_order(const std::vector<Result>& results) {
  const auto may_swap = [](const Result& first, const Result& second) {
    return first.failed != second.failed && second.from < first.to;
  };
  return std::ranges::adjacent_find(results, may_swap) != results.end();
}

}  // namespace

Opening read_opening(const SeenCalls& life, BreakerCounts counts, bool from_start) {
  Opening opening;
  std::vector<Result>& results = opening.results;
  const SeenCall* rejected = first_rejection(life);
  Time closed_at{};
  for (const SeenCall& call : life) {
    if (!call.attempts.empty()) closed_at = std::max(closed_at, add_results(call, counts, from_start, results));
  }
  if (rejected) std::erase_if(results, [&](const Result& result) { return result.from > rejected->end; });
  std::ranges::stable_sort(results, {}, &Result::at);
  const auto unknown = std::ranges::find_if(results, [&](const Result& result) { return result.to > closed_at; });
  opening.closed_after = static_cast<size_t>(unknown - results.begin());
  opening.has_unclear_order = has_unclear_order(results);
  if (rejected) opening.open_after = results.size();
  return opening;
}

}  // namespace faultdrill::inspect
