#include "runner/inspect/retries.hpp"

#include <set>

#include "common/base/on_exit.hpp"
#include "runner/inspect/backoff.hpp"
#include "runner/inspect/timeouts.hpp"

namespace faultdrill::inspect {
namespace {

KeyUse key_use(const SeenCalls& journal) {
  KeyUse worst = KeyUse::none;
  std::set<Digest> keys;
  for (const SeenCall& call : journal) {
    const Digest key = call.attempts.front().key;
    const bool changes = std::ranges::any_of(call.attempts, [&](const SeenAttempt& each) { return each.key != key; });
    if (changes) worst = std::max(worst, KeyUse::changes);
    if (key == 0) continue;
    worst = std::max(worst, call.attempts.size() > 1 ? KeyUse::stable : KeyUse::sent);
    if (!keys.insert(key).second) worst = KeyUse::shared;
  }
  return worst;
}

}  // namespace

Task<> study_retries(Lab& lab, Retries& retries) {
  constexpr int kWarmUpCalls = 10;
  co_await lab.admits_all(kWarmUpCalls);
  Isolation isolation(lab);
  Survey survey;
  // These rest on every call that was made, however far the study got.
  const OnExit conclude([&] {
    count_attempts(survey, isolation.journal(), retries);
    if (lab.tool().info.effect == Effect::write && retries.attempts) retries.key = key_use(isolation.journal());
  });
  co_await survey_faults(isolation, survey);
  if (std::vector<std::string> faults = most_retried(survey); !faults.empty())
    retries.backoff = co_await measure_backoff(isolation, std::move(faults));
  const std::optional<HonouredWait> honoured = co_await study_retry_after(isolation, survey, retries);
  co_await study_timeouts(isolation, survey, honoured, retries.timeouts);
}

}  // namespace faultdrill::inspect
