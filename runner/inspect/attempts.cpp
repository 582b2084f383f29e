#include "runner/inspect/attempts.hpp"

#include "runner/inspect/waits.hpp"

namespace faultdrill::inspect {
namespace {

constexpr auto kTransient = name_list("503", "429", "408", "reset", "500", "502", "504");
constexpr auto kCallersOwn = name_list("400", "401", "403", "404", "409", "422");

/// The chance that a stack which wanted another attempt would have given it up for want of time.
double chance_of_giving_up(const SeenCall& call, const Retries& retries, Duration latest_retry) {
  if (call.masked || !call.answered) return 1;
  if (!retries.backoff) return 0;
  const double room = to_seconds(latest_retry - (call.attempts.back().end - call.start));
  const double longest = longest_wait_before(*retries.backoff, call.attempts.size() - 1);
  if (room >= longest) return 0;
  return retries.backoff->jitter == Jitter::full ? std::min(1.0, 1 - room / longest) : 1;
}

Task<> survey_once(Isolation& isolation, Survey& survey, bool restarts) {
  std::vector<std::string> faults(kTransient.begin(), kTransient.end());
  faults.insert(faults.end(), kCallersOwn.begin(), kCallersOwn.end());
  for (const std::string& fault : faults) {
    if (restarts) isolation.forget();
    SeenCall call = co_await isolation.call(lasting(fault));
    if (call.attempts.size() >= survey[fault].attempts.size()) survey[fault] = std::move(call);
  }
}

}  // namespace

Task<> survey_faults(Isolation& isolation, Survey& survey) {
  co_await survey_once(isolation, survey, false);
  const std::vector<std::string> retried = most_retried(survey);
  if (retried.empty()) co_return;
  // If the same fault now draws fewer attempts, a retry budget may have run out on the way.
  const SeenCall again = co_await isolation.call(lasting(retried.front()));
  if (again.attempts.size() < survey[retried.front()].attempts.size()) co_await survey_once(isolation, survey, true);
}

std::vector<std::string> most_retried(const Survey& survey) {
  std::vector<std::string> faults;
  size_t most = 2;
  for (const std::string_view fault : kTransient) {
    const size_t attempts = survey.at(std::string(fault)).attempts.size();
    if (attempts > most) faults.clear();
    most = std::max(most, attempts);
    if (attempts == most) faults.emplace_back(fault);
  }
  return faults;
}

void count_attempts(const Survey& survey, const SeenCalls& journal, Retries& retries) {
  constexpr double kNegligible = 1e-4;
  if (journal.empty()) return;
  size_t most = 0;
  Duration latest_retry{};
  for (const SeenCall& call : journal) {
    most = std::max(most, call.attempts.size());
    latest_retry = std::max(latest_retry, call.attempts.back().start - call.start);
  }
  double doubt = 1;
  for (const SeenCall& call : journal) {
    if (call.attempts.size() == most && call.attempts.back().failed)
      doubt *= most > 1 && !retries.backoff ? 1 : chance_of_giving_up(call, retries, latest_retry);
  }
  const Estimate all = doubt < kNegligible ? exactly(static_cast<double>(most)) : at_least(static_cast<double>(most));
  retries.attempts = all;
  for (const auto& [fault, call] : survey) {
    const auto count = static_cast<double>(call.attempts.size());
    const bool was_free = count < all.low && chance_of_giving_up(call, retries, latest_retry) == 0;
    retries.by_fault[fault] = {count, count, was_free ? count : all.high};
  }
}

}  // namespace faultdrill::inspect
