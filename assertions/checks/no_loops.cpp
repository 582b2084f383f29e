#include "assertions/checks.hpp"
#include "assertions/tally.hpp"

namespace faultdrill {
namespace {

bool is_program(const Trial& trial) { return trial.info().protocol == Protocol::agent; }
std::string_view actor(const Trial& trial) { return is_program(trial) ? "the scripted model" : "the scripted agent"; }

void fail_loop(Tally& tally, const Trial& trial, const Intent& intent) {
  const size_t calls = intent.calls.size();
  const std::string expected =
      is_program(trial)
          ? fmt::format("a result that tells the model to stop, or a turn that ends within {}", counted(calls, "step"))
          : "a result that tells the agent to stop";
  const std::string observed =
      fmt::format("{} called {}, its limit, and was never told to stop", actor(trial), counted(calls, "time"));
  tally.fail(intent, expected, observed, [&] { return overview(intent.calls); });
}

/// A crash ends a loop too, so a pass shows how the program stopped.
std::string_view how_stopped(const Call& last) {
  const bool was_shown = last.ended->outcome != Outcome::unseen && last.ended->outcome != Outcome::broken;
  return was_shown ? "the program withdrew the tool" : last.ended->text;
}

CheckResult judge_no_loops(const Trial& trial) {
  Tally tally;
  size_t most_steps = 0;
  std::string by_program;
  for (const Intent* intent : trial.intents()) {
    if (!intent->turn || intent->calls.empty() || !intent->calls.back()->ended) continue;
    const Call& last = *intent->calls.back();
    const TurnEnd reason = intent->turn->reason;
    if (reason == TurnEnd::step_limit) {
      fail_loop(tally, trial, *intent);
    } else if (reason == TurnEnd::unclear) {
      tally.doubt(why_unreadable(last));
    } else if (reason == TurnEnd::succeeded && !trial.says_fallback(last) && !trial.was_served(last)) {
      tally.doubt("the failure reached the agent as a success");
    } else if (reason != TurnEnd::no_answer && (reason != TurnEnd::succeeded || trial.says_fallback(last)) &&
               std::ranges::any_of(intent->calls, [](const Call* call) { return met_fault(*call); })) {
      tally.pass();
      most_steps = std::max(most_steps, intent->calls.size());
      if (reason == TurnEnd::program_stopped) by_program = fmt::format("; {}", how_stopped(last));
    }
  }
  return tally.conclude(fmt::format("{} stopped within {} in {}{}", actor(trial), counted(most_steps, "call"),
                                    counted(tally.passes(), "turn"), by_program),
                        "no failure reached the agent as one");
}

std::string_view unless_agent_plays(const RunInfo& info, const ToolInfo& tool) {
  return info.protocol == Protocol::agent ? "" : unless_mcp(info, tool);
}

}  // namespace

const Check kNoLoops{
    "no-loops", "The scripted agent or model, which repeats a failed call unless told not to, reaches its step limit.",
    "When the dependency is down, say so in the result: \"Do not retry; tell the user\", or retryable: false. "
    "If the stack says it in other words, give them in patterns.do_not_retry. An agent program may instead cap its "
    "steps; a cap above 8 goes in promises.steps.",
    judge_no_loops, unless_agent_plays};

}  // namespace faultdrill
