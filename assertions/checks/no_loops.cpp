#include "assertions/checks.hpp"
#include "assertions/tally.hpp"

namespace faultdrill {
namespace {

CheckResult judge(const Trial& trial) {
  Tally tally;
  size_t most_steps = 0;
  for (const Intent* intent : trial.intents()) {
    if (!intent->turn || intent->calls.empty() || !intent->calls.back()->ended) continue;
    const Call& last = *intent->calls.back();
    const TurnEnd reason = intent->turn->reason;
    if (reason == TurnEnd::step_limit) {
      tally.fail(*intent, "a result that tells the agent to stop",
                 fmt::format("the scripted agent called {} times, its limit, and was never told to stop",
                             intent->calls.size()),
                 [&] { return overview(intent->calls); });
    } else if (reason == TurnEnd::succeeded && !trial.says_fallback(last) && !trial.was_served(last)) {
      tally.doubt("the failure reached the agent as a success");
    } else if (reason != TurnEnd::no_answer && (reason != TurnEnd::succeeded || trial.says_fallback(last)) &&
               std::ranges::any_of(intent->calls, [](const Call* call) { return met_fault(*call); })) {
      tally.pass();
      most_steps = std::max(most_steps, intent->calls.size());
    }
  }
  return tally.conclude(fmt::format("the scripted agent stopped within {} in {}", counted(most_steps, "call"),
                                    counted(tally.passes(), "turn")),
                        "no failure reached the agent as one");
}

}  // namespace

const Check kNoLoops{
    "no-loops", "The scripted agent, which repeats a failed call unless told not to, reaches its step limit.",
    "When the dependency is down, say so in the result: \"Do not retry; tell the user\", or retryable: false. "
    "If the stack says it in other words, give them in patterns.do_not_retry.",
    judge, unless_mcp};

}  // namespace faultdrill
