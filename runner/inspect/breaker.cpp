#include "runner/inspect/breaker.hpp"

#include "runner/inspect/recovery.hpp"
#include "runner/inspect/threshold.hpp"

namespace faultdrill::inspect {
namespace {

/// Past the 100 calls that the most patient of the common breakers wait for.
constexpr int kFailuresToOpen = 120;

/// Notes whether the outage opens it, and gives the stack's life if so.
Task<std::optional<SeenCalls>> try_outage(Lab& lab, Outage outage, Breaker& breaker) {
  co_await lab.afresh();
  SeenCalls life = co_await run_outage(lab, outage);
  if (first_rejection(life)) co_return life;
  const auto failed = std::ranges::count_if(life, [](const SeenCall& call) {
    return call.answered && !call.attempts.empty() && call.attempts.back().failed;
  });
  if (failed > 0) breaker.closed_after[outage.fault] = static_cast<int>(failed);
  co_return std::nullopt;
}

/// Whether as many healthy calls are turned away too, by a limiter that has more room than was tried before.
Task<bool> is_limiter(Lab& lab, const SeenCalls& life) {
  int attempts = 0;
  for (const SeenCall& call : life) attempts += static_cast<int>(call.attempts.size());
  if (lab.limits().rate || attempts < lab.limits().calls_in_a_row) co_return false;
  co_await lab.afresh();
  const bool admitted = co_await lab.admits_all(attempts + 2);
  co_return !admitted;
}

}  // namespace

Task<> study_breaker(Lab& lab, Breaker& breaker) {
  const std::vector<std::string> faults{"503", "reset", "timeout", "500", "429", "400"};
  // A breaker that none of these opens is not looked for further.
  const auto unlikely = faults.begin() + 3;
  auto fault = faults.begin();
  std::optional<SeenCalls> life;
  for (; !life && fault != unlikely; ++fault) {
    const Outage outage{*fault, lab.most_at_once(), kFailuresToOpen};
    life = co_await try_outage(lab, outage, breaker);
  }
  if (!life) co_return;
  const bool was_limited = co_await is_limiter(lab, *life);
  if (was_limited) throw Error("a limiter turned calls away before any breaker opened; promise its rate");
  breaker.trips_on.push_back(*std::prev(fault));

  ThresholdSearch search(lab, breaker.trips_on.front(), std::move(*life), breaker.threshold);
  co_await search.find_rule();
  Outage outage = search.plain_outage();
  co_await study_recovery(lab, outage, breaker);
  for (outage.width = outage.most; fault != faults.end(); ++fault) {
    outage.fault = *fault;
    life = co_await try_outage(lab, outage, breaker);
    if (life) breaker.trips_on.push_back(*fault);
  }
  co_await search.refine();
}

}  // namespace faultdrill::inspect
