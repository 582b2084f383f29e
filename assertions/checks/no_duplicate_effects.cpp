#include "assertions/checks.hpp"
#include "assertions/tally.hpp"

namespace faultdrill {
namespace {

bool was_deduplicated(const Attempt* attempt) {
  return attempt->response && (attempt->response->replayed || (attempt->status() == 409 && !attempt->faulted()));
}

CheckResult judge_no_duplicate_effects(const Trial& trial) {
  Tally tally;
  bool rests_on_key = false;
  for (const Intent* intent : trial.intents()) {
    const Attempts commits = intent->commits();
    size_t most = 0;
    for (const Attempts& series : trial.series(commits)) most = std::max(most, series.size());
    // A retry that changes its payload starts a new series, but the tool's writes for one call are known.
    if (commits.size() > trial.requests_per_call())
      most = std::max(most, commits.size() - trial.requests_per_call() + 1);
    if (most > 1) {
      tally.fail(*intent, "1 commit for 1 intent", fmt::format("{} commits for 1 intent", most),
                 [&] { return timeline(*intent); });
    } else if (!commits.empty() && std::ranges::any_of(intent->calls, &Call::faulted)) {
      tally.pass();
      for (const Call* call : intent->calls) rests_on_key |= std::ranges::any_of(call->attempts, was_deduplicated);
    }
  }
  const std::string caveat =
      rests_on_key ? fmt::format(", if the real backend deduplicates on {}", trial.tool().idempotency) : "";
  // The caveat must not be lost among other passes.
  if (rests_on_key) tally.weigh(1e9 + static_cast<double>(tally.passes()));
  return tally.conclude(fmt::format("1 commit each for {}{}", counted(tally.passes(), "faulted write"), caveat),
                        "no faulted write was committed (a key shared between intents gets 422)");
}

}  // namespace

const Check kNoDuplicateEffects{
    "no-duplicate-effects", "One intent of a write tool commits twice.",
    "Do not resend a write whose response was lost, unless every attempt carries the same idempotency key.",
    judge_no_duplicate_effects, unless_write};

}  // namespace faultdrill
