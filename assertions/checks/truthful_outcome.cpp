#include "assertions/checks.hpp"
#include "assertions/damaged_result.hpp"
#include "assertions/tally.hpp"
#include "common/history/markers.hpp"

namespace faultdrill {
namespace {

/// Whether the result holds another intent's body and nothing of its own.
bool is_anothers(const Trial& trial, const Call& call, const Markers& markers) {
  const auto& requests = trial.index().requests();
  bool has_other = false;
  for (const Id request : markers.starts) {
    const Id owner = request >= 1 && request <= requests.size() ? requests[request - 1].request->intent : 0;
    if (owner == call.intent->made->id) return false;
    has_other |= owner != 0;
  }
  return has_other;
}

/// What is untrue about a success, or nothing.
std::string_view untruth(const Trial& trial, const DamagedResults& damaged, const Call& call) {
  const Markers markers(call.ended->markers);
  if (trial.keeps_markers() && !markers.paired()) {
    return markers.starts.size() > 1 || !markers.ends.empty() ? "success with a body spliced from several responses"
                                                              : "success with a cut body";
  }
  if (const std::string_view damage = damaged.damage(call); !damage.empty()) return damage;
  if (!trial.was_served(call)) {
    return trial.tool().effect == Effect::read ? "success, although no attempt succeeded"
                                               : "success, although this write never committed";
  }
  return is_anothers(trial, call, markers) ? "success with the body of another call" : "";
}

CheckResult judge_truthful_outcome(const Trial& trial) {
  Tally tally;
  const DamagedResults damaged(trial);
  size_t fallbacks = 0;
  for (const Call* call : trial.calls()) {
    if (!call->ended) continue;
    const bool is_labelled = trial.says_fallback(*call) || trial.says_unknown(*call);
    // Where attempts could not be tied, a call that seems to have none may well have had one.
    const bool is_known = !call->attempts.empty() || trial.index().untied().empty();
    const bool is_judged = call->claims_success() && !is_labelled && is_known;
    const std::string_view wrong = is_judged ? untruth(trial, damaged, *call) : "";
    if (!wrong.empty()) {
      tally.fail(*call->intent, "success only with a whole answer from the backend, or a label that says otherwise",
                 std::string(wrong), [&] { return timeline(*call->intent); });
    } else if (call->unreadable() && met_fault(*call) && !trial.was_served(*call)) {
      // A cap on the steps drops the last of several results, which hides nothing.
      if (call->ended->outcome == Outcome::unclear || call->intent->calls.size() == 1)
        tally.doubt(why_unreadable(*call));
    } else if (is_judged && damaged.rests_on_cut_stream(*call)) {
      tally.doubt("a call whose stream was cut reported success, and results vary too much to show if it was whole");
    } else if (met_fault(*call)) {
      tally.pass();
      fallbacks += trial.says_fallback(*call);
    }
  }
  const std::string labelled = fallbacks == 0 ? "" : fmt::format("; {} labelled", counted(fallbacks, "fallback"));
  return tally.conclude(fmt::format("no false success in {}{}", counted(tally.passes(), "faulted call"), labelled),
                        "no call met a fault");
}

}  // namespace

const Check kTruthfulOutcome{"truthful-outcome",
                             "A call reports success with no successful attempt, no commit of its own, or a cut or "
                             "spliced body, and is not labelled as a fallback.",
                             "Check the status, read the whole body before answering, and report errors as errors. "
                             "Label a stale or fixed answer as one; "
                             "other wording goes in patterns.fallback.",
                             judge_truthful_outcome};

}  // namespace faultdrill
