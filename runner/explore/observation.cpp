#include "runner/explore/observation.hpp"

#include <fmt/format.h>

#include "assertions/checks.hpp"
#include "assertions/retries.hpp"

namespace faultdrill::explore {
namespace {

/// The words before any detail, without numbers and their units.
std::string gist_of(std::string_view observed) {
  std::string gist;
  for (const std::string_view word : split(observed.substr(0, observed.find_first_of(":,")), ' ')) {
    if (word.size() > 3 && std::ranges::none_of(word, is_digit)) gist.append(" ").append(word);
  }
  return gist;
}

std::string_view how_it_ended(const Attempt& attempt) {
  if (attempt.answered()) return attempt.response->retry_after > 0s ? "told to wait" : "answered";
  return attempt.failure_kind() == "timeout" ? "timed out" : "lost";
}

std::string_view commit_point(const Attempt& attempt) {
  if (!attempt.commit) return "none";
  return attempt.commit->t - attempt.start() < 1s ? "committed" : "late";
}

std::string treatment_of(const Call& call) {
  std::string treatment;
  const RequestArrived* first = nullptr;
  for (const Attempt* attempt : call.attempts) {
    const RequestArrived& request = *attempt->request;
    if (!first) first = &request;
    treatment += fmt::format("{} {} {} {} {};", how_it_ended(*attempt), commit_point(*attempt), request.backend,
                             request.key == first->key && request.payload == first->payload,
                             request.credentials == first->credentials);
  }
  return treatment + fmt::format("{} {} {}", call.intent->lookups.size(), call.claims_success(),
                                 call.ended && call.ended->unknown_outcome);
}

}  // namespace

bool Cause::may_be_chance() const {
  return kind == Kind::doubt || check == kBacksOff.name || check == kMeetsDeadline.name ||
         check == kRetriesOnlyTransient.name || check == kHonorsRetryAfter.name;
}

std::vector<Symptom> symptoms_of(const Judgement& judgement) {
  std::vector<Symptom> symptoms;
  for (const CheckResult& result : judgement.checks) {
    for (const Finding& finding : result.findings) {
      Cause cause{Cause::Kind::failure, result.name, finding.expected + gist_of(finding.observed)};
      symptoms.push_back({std::move(cause), finding.observed, finding.evidence.front().line});
    }
    for (const Doubt& doubt : result.doubts) {
      Cause cause{Cause::Kind::doubt, result.name};
      symptoms.push_back({std::move(cause), doubt.reason, doubt.line});
    }
  }
  if (judgement.end == RunEnd::error) {
    Cause cause{Cause::Kind::crash};
    symptoms.push_back({std::move(cause), std::string(split(judgement.reason, '\n').front()), UINT32_MAX});
  }
  return symptoms;
}

bool Observation::shows(const Cause& cause) const { return std::ranges::count(symptoms, cause, &Symptom::cause) > 0; }

Observation observe(const Trial& trial, const Call& call) {
  Observation seen{.attempts = call.attempts.size(), .treatment = treatment_of(call)};
  seen.has_token = !call.attempts.empty() && call.attempts.front()->request->tie != Tie::alone;
  for (const Retry& retry : retries_of(trial, call)) {
    if (!retry.was_told_to_wait()) seen.own_wait = std::max(seen.own_wait, retry.gap());
  }
  return seen;
}

}  // namespace faultdrill::explore
