#include "assertions/breaker_life.hpp"
#include "assertions/checks.hpp"
#include "assertions/tally.hpp"

namespace faultdrill {
namespace {

bool is_callers_error(const BreakerPromise& promise, const Attempt& attempt) {
  const int status = attempt.status();
  return status / 100 == 4 && status != 408 && status != 429 &&
         std::ranges::count(promise.trips_on, std::to_string(status)) == 0;
}

/// Gives how many client errors it bore.
size_t judge_client_errors(Tally& tally, const BreakerPromise& promise, const BreakerLife& life) {
  size_t errors = 0;
  int status = 0;
  for (const Call* call : life.all) {
    if (call->rejected() && errors > 0) {
      tally.fail(*call->intent, "callers' own errors do not open it",
                 fmt::format("a call was shut out after {} with {}", counted(errors, "call"), status),
                 [&] { return overview({life.all.begin(), std::ranges::find(life.all, call) + 1}); });
      return errors;
    }
    for (const Attempt* attempt : call->attempts) {
      if (!attempt->succeeded() && !is_callers_error(promise, *attempt)) return 0;
    }
    if (call->attempts.empty() || call->has_successful_attempt()) continue;
    status = call->attempts.back()->status();
    ++errors;
  }
  // Enough of them that it would have opened, had they counted.
  const auto could_have_opened = [&](const BreakerLife::Reading& reading) {
    return reading.opening.earliest < life.own.back()->start();
  };
  if (errors > 0 && std::ranges::all_of(life.readings, could_have_opened)) tally.pass();
  return errors;
}

void judge_other_tools(Tally& tally, const Trial& trial, const BreakerLife& life) {
  for (const Call* call : life.all) {
    const Intent& intent = *call->intent;
    if (intent.tool == &trial.tool() || call->start() < life.first_rejected->end()) continue;
    if (call->rejected()) {
      tally.fail(intent, "one tool's outage does not shut out the others",
                 fmt::format("{} was shut out while only {} failed", intent.tool->name, trial.tool().name),
                 [&] { return overview({life.all.begin(), std::ranges::find(life.all, call) + 1}); });
    } else if (call->worked() && life.own.back()->rejected() && life.own.back()->start() > call->start()) {
      tally.pass();
    }
  }
}

CheckResult judge_breaker_isolates(const Trial& trial) {
  Tally tally;
  const BreakerPromise promise = trial.promises().breaker.value_or(BreakerPromise());
  size_t errors = 0;
  for (const BreakerLife& life : breaker_lives(trial, promise)) {
    const size_t borne = judge_client_errors(tally, promise, life);
    errors += borne;
    if (borne == 0 && life.first_rejected && promise.scope == BreakerScope::tool) judge_other_tools(tally, trial, life);
  }
  return tally.conclude(errors > 0 ? fmt::format("it stayed closed through {}", counted(errors, "client error"))
                                   : "the other tools worked while it was open",
                        "too few client errors to open it, and no other tool was called while it was open");
}

std::string_view unless_breaker(const RunInfo& /*info*/, const ToolInfo& tool) {
  return tool.promises.breaker ? "" : "breaker is not promised";
}

}  // namespace

const Check kBreakerIsolates{
    "breaker-isolates",
    "Callers' own 4xx (not 408 or 429) shut out healthy calls; or, with scope: tool, one tool's outage does.",
    "Count only the backend's failures: 5xx, resets, timeouts and perhaps 429. With scope: tool, keep a breaker for "
    "each tool.",
    judge_breaker_isolates,
    unless_breaker,
    Basis::breaker};

}  // namespace faultdrill
