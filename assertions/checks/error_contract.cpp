#include "assertions/checks.hpp"
#include "assertions/tally.hpp"

namespace faultdrill {
namespace {

bool ended_in_backend_failure(const Trial& trial, const Call& call) {
  const Phase* phase = call.intent->phase;
  const bool was_turned_away = call.rejected() && phase && phase->started->fails && trial.index().untied().empty();
  if (!call.answered() || !(met_fault(call) || was_turned_away)) return false;
  if (call.ended->outcome == Outcome::success && !call.ended->says_failure) return !trial.was_served(call);
  return call.attempts.empty() || !call.attempts.back()->succeeded();
}

CheckResult judge_error_contract(const Trial& trial) {
  Tally tally;
  for (const Call* call : trial.calls()) {
    if (!ended_in_backend_failure(trial, *call)) continue;
    const bool is_tool_error = call->ended->outcome == Outcome::tool_error && !call->ended->text.empty();
    if (!is_tool_error && !(call->claims_success() && trial.says_fallback(*call))) {
      tally.fail(*call, "a result with isError: true and text",
                 "a backend failure came back as " + describe_answer(*call));
    } else if (met_fault(*call)) {
      tally.pass();
    }
  }
  return tally.conclude(
      fmt::format("{} came back as a result that a model can read", counted(tally.passes(), "failure")),
      "no call was answered after a backend failure");
}

}  // namespace

const Check kErrorContract{
    "error-contract",
    "Over MCP, a call that ends in backend failure comes back as anything but a result with isError: true and text.",
    "Catch every error from the backend, resets and timeouts too, and return isError: true with a text block. "
    "Keep JSON-RPC errors for protocol faults.",
    judge_error_contract, unless_mcp};

}  // namespace faultdrill
