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

CheckResult Tally::conclude(std::string if_passed, std::string if_nothing_judged) {
  if (!findings_.empty())
    return {.verdict = Verdict::fail, .summary = findings_.front().observed, .findings = findings_};
  if (!doubt_.empty()) return {.verdict = Verdict::inconclusive, .summary = doubt_};
  if (passes_ == 0) return {.verdict = Verdict::inconclusive, .summary = std::move(if_nothing_judged)};
  return {.verdict = Verdict::pass,
          .summary = std::move(if_passed),
          .weight = weight_.value_or(static_cast<double>(passes_))};
}

}  // namespace faultdrill
