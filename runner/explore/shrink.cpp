#include "runner/explore/shrink.hpp"

#include <set>

namespace faultdrill::explore {
namespace {

/// Without one call, without the overlap, or without one run of steps.
std::set<Case> smaller(const Case& which) {
  std::set<Case> cases;
  for (ptrdiff_t call = 0; call < std::ssize(which.calls); ++call) {
    for (ptrdiff_t from = 0; from < std::ssize(which.calls[call]); ++from) {
      for (ptrdiff_t to = from + 1; to <= std::ssize(which.calls[call]); ++to) {
        Case shorter = which;
        shorter.calls[call].erase(shorter.calls[call].begin() + from, shorter.calls[call].begin() + to);
        cases.insert(std::move(shorter));
      }
    }
    if (which.is_one_call()) continue;
    Case fewer = which;
    fewer.calls.erase(fewer.calls.begin() + call);
    if (fewer.is_one_call()) fewer.stagger.reset();
    cases.insert(std::move(fewer));
  }
  if (which.stagger) cases.insert({which.subject, which.calls});
  if (which.stagger > 0s) cases.insert({which.subject, which.calls, 0s});
  std::erase_if(cases, [](const Case& each) { return each.steps() == 0; });
  return cases;
}

/// With a simpler fault in one place, or in every place that has the same fault.
std::set<Case> simpler(const Case& which) {
  std::set<Case> cases;
  for (size_t call = 0; call < which.calls.size(); ++call) {
    for (size_t step = 0; step < which.calls[call].size(); ++step) {
      const uint8_t fault = which.calls[call][step];
      for (uint8_t other = 0; other < fault; ++other) {
        Case changed = which;
        changed.calls[call][step] = other;
        cases.insert(changed);
        for (Sequence& each : changed.calls) std::ranges::replace(each, fault, other);
        cases.insert(std::move(changed));
      }
    }
  }
  return cases;
}

}  // namespace

Case shrink(Case failing, const FindFailing& find_failing) {
  failing.is_within_reach = false;
  std::set<Case> tried;
  const auto find_among = [&](const std::set<Case>& cases) {
    std::vector<Case> fresh;
    std::ranges::copy_if(cases, std::back_inserter(fresh), [&](const Case& each) { return tried.insert(each).second; });
    return find_failing(fresh);
  };
  while (true) {
    std::optional<Case> next = find_among(smaller(failing));
    if (!next) next = find_among(simpler(failing));
    if (!next) return failing;
    failing = std::move(*next);
  }
}

}  // namespace faultdrill::explore
