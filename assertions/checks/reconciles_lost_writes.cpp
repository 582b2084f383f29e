#include <set>

#include "assertions/checks.hpp"
#include "assertions/tally.hpp"

namespace faultdrill {
namespace {

/// A 502 or a 504 is a gateway's word that it lost the response.
bool lost_its_response(const Attempt* attempt) {
  return attempt->faulted() && (!attempt->answered() || attempt->status() == 502 || attempt->status() == 504);
}

bool took_effect(const Attempt* attempt) {
  return attempt->commit || (attempt->response && attempt->response->replayed);
}

/// A 500 or a 503 that hides a commit is the backend's lie, whatever became of the other attempts.
bool commits_only_behind_refusals(const Call& call) {
  return std::ranges::all_of(call.attempts, [](const Attempt* attempt) {
    return !took_effect(attempt) || (attempt->status() >= 500 && !lost_its_response(attempt));
  });
}

bool reports_doubt(const Trial& trial, const Call& call) {
  if (trial.says_unknown(call)) return true;
  const CallEnded& ended = *call.ended;
  return trial.info().protocol == Protocol::http && (ended.status >= 500 || ended.outcome == Outcome::broken);
}

std::string how_settled(const Call& call) {
  const auto is_replay = [](const Attempt* attempt) { return attempt->succeeded() && attempt->response->replayed; };
  if (!call.claims_success()) return "reported";
  if (std::ranges::any_of(call.attempts, is_replay)) return "same key";
  if (std::ranges::any_of(call.intent->lookups, &Attempt::succeeded)) return "lookup";
  if (!call.has_successful_attempt()) return "status line";
  return call.attempts.back()->request->key == 0 ? "sent again" : "same key";
}

CheckResult judge_reconciles_lost_writes(const Trial& trial) {
  Tally tally;
  std::set<std::string> ways;
  for (const Call* call : trial.calls()) {
    if (std::ranges::none_of(call->attempts, lost_its_response)) continue;
    if (!call->answered()) {
      tally.doubt(*call, "a lost write got " + describe_answer(*call));
      continue;
    }
    if (call->unreadable()) {
      tally.doubt(why_unreadable(*call));
      continue;
    }
    const Intent& intent = *call->intent;
    const bool committed = std::ranges::any_of(call->attempts, took_effect);
    const bool says_applied = call->claims_success() && !trial.says_fallback(*call);
    const bool has_grounds = says_applied ? committed || trial.was_served(*call) : commits_only_behind_refusals(*call);
    if (has_grounds || reports_doubt(trial, *call)) {
      tally.pass();
      ways.insert(how_settled(*call));
    } else {
      tally.fail(intent, "an answer that agrees with the ledger, or says that the outcome is unknown",
                 committed ? "the write committed, and the caller was told only that it failed"
                           : "the caller was told of success, and nothing committed",
                 [&] { return timeline(intent); });
    }
  }
  return tally.conclude(
      fmt::format("{} settled: {}", counted(tally.passes(), "lost write"), join({ways.begin(), ways.end()}, ", ")),
      "no write lost its response");
}

}  // namespace

const Check kReconcilesLostWrites{
    "reconciles-lost-writes",
    "After a lost response, the answer contradicts the final ledger, or is a plain failure although the write "
    "committed.",
    "After a timeout, a lost connection, a 502 or a 504, repeat with the same idempotency key or say \"outcome "
    "unknown\". A lookup "
    "that "
    "finds nothing proves nothing, since the write may yet land. Other wording goes in patterns.unknown_outcome.",
    judge_reconciles_lost_writes, unless_write};

}  // namespace faultdrill
