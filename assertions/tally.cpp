#include "assertions/tally.hpp"

#include <algorithm>

namespace faultdrill {

void Tally::fail(const Intent& intent, std::string expected, std::string observed,
                 const std::function<Evidence()>& prove) {
  const std::string_view phase = intent.phase && !intent.is_guard() ? intent.phase->started->name : "no fault";
  const auto same = std::ranges::find_if(
      findings_, [&](const Finding& each) { return each.phase == phase && each.expected == expected; });
  if (same != findings_.end()) {
    ++same->times;
  } else {
    findings_.push_back({std::string(phase), std::move(expected), std::move(observed), prove()});
  }
}

void Tally::fail(const Call& call, std::string expected, std::string observed) {
  fail(*call.intent, std::move(expected), std::move(observed), [&] { return timeline(call); });
}

void Tally::doubt(std::string reason) {
  if (doubt_.empty()) doubt_ = std::move(reason);
}

void Tally::doubt(const Call& call, std::string reason) {
  doubt(reason);
  doubted_calls_.push_back({call.sent->line, std::move(reason)});
}

void Tally::doubt_for_noise(std::string measurement, const Call* call) {
  doubt_is_noise_ |= doubt_.empty();
  measurement += ", which is within this machine's noise";
  call ? doubt(*call, std::move(measurement)) : doubt(std::move(measurement));
}

CheckResult Tally::conclude(std::string if_passed, std::string if_nothing_judged) {
  CheckResult result{
      .verdict = Verdict::inconclusive, .findings = findings_, .passes = passes_, .doubts = doubted_calls_};
  if (!findings_.empty()) {
    result.verdict = Verdict::fail;
    result.summary = findings_.front().observed;
  } else if (!doubt_.empty() || passes_ == 0) {
    result.summary = doubt_.empty() ? std::move(if_nothing_judged) : doubt_;
    result.is_within_noise = doubt_is_noise_;
  } else {
    result.verdict = Verdict::pass;
    result.summary = std::move(if_passed);
    result.weight = weight_.value_or(static_cast<double>(passes_));
  }
  return result;
}

}  // namespace faultdrill
