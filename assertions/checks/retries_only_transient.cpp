#include <utility>

#include "assertions/checks.hpp"
#include "assertions/retries.hpp"
#include "assertions/tally.hpp"

namespace faultdrill {
namespace {

void judge_repeats(Tally& tally, const Trial& trial, const Call& call) {
  bool may_renew_credentials = true;
  for (const Retry& retry : retries_of(trial, call)) {
    const int status = retry.before->status();
    const RequestArrived& before = *retry.before->request;
    const RequestArrived& after = *retry.attempt->request;
    const bool is_unchanged = before.payload == after.payload && before.credentials == after.credentials;
    const bool is_promised = std::ranges::count(trial.promises().retry_on, std::to_string(status)) > 0;
    if (!is_callers_error(status) || !is_unchanged || is_promised) continue;
    if (status == 401 && std::exchange(may_renew_credentials, false)) continue;
    return tally.fail(call, "a request that the backend refused is not sent again unchanged",
                      fmt::format("a {} was repeated unchanged", status));
  }
}

/// As `retry_on` names it. A reset says nothing of a closed connection, garbage or a broken body.
std::string plain_failure_kind(const Attempt& attempt) {
  const Ending ending = attempt.response ? attempt.response->ending : Ending::client_left;
  const bool is_plain =
      attempt.answered() || (attempt.status() == 0 && ending != Ending::closed && ending != Ending::garbage);
  return is_plain ? attempt.failure_kind() : "";
}

/// A breaker that this failure opened, or that of a call beside it, excuses the missing retry.
bool may_have_been_shut_out(const Trial& trial, const Call& call) {
  const auto& calls = trial.index().calls();
  const size_t place = call.sent->id - 1;
  const auto next =
      std::ranges::upper_bound(calls, call.ended->line, {}, [](const Call& each) { return each.sent->line; });
  const bool has_company = next - calls.begin() > call.sent->id || (place > 0 && calls[place - 1].end() > call.start());
  if (has_company && trial.promises().breaker) return true;
  return (next != calls.end() && next->rejected()) || (place + 1 < calls.size() && calls[place + 1].rejected());
}

CheckResult judge_retries_only_transient(const Trial& trial) {
  Tally tally;
  size_t refused = 0;
  const auto& retry_on = trial.promises().retry_on;
  for (const Call* call : trial.calls()) {
    if (!call->faulted() || !call->ended) continue;
    judge_repeats(tally, trial, *call);
    const Attempt& first = *call->attempts.front();
    const std::string kind = plain_failure_kind(first);
    const bool was_told_to_wait = first.response && first.response->retry_after > 0s;
    if (trial.tool().effect == Effect::read && std::ranges::count(retry_on, kind) > 0 && !was_told_to_wait) {
      if (call->attempts.size() > 1) {
        tally.pass();
      } else if (!may_have_been_shut_out(trial, *call)) {
        tally.fail(*call, "a read is retried on each of retry_on", fmt::format("a {} was not retried", kind));
      }
    } else if (is_callers_error(first.status())) {
      tally.pass();
      ++refused;
    }
  }
  return tally.conclude(refused > 0
                            ? fmt::format("none of {} was repeated", counted(refused, "client error"))
                            : fmt::format("each of {} was retried", counted(tally.passes(), "transient failure")),
                        "no call met a client error, and none could be seen to retry");
}

}  // namespace

const Check kRetriesOnlyTransient{
    "retries-only-transient",
    "A 400, 401, 403, 404 or 422 is repeated unchanged (once is allowed after 401), or something in retry_on is not "
    "retried.",
    "Classify before retrying: 408, 429, 5xx, resets and timeouts may pass; other 4xx will not.",
    judge_retries_only_transient};

}  // namespace faultdrill
