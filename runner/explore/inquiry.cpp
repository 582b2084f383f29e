#include "runner/explore/inquiry.hpp"

#include "runner/explore/shrink.hpp"

namespace faultdrill::explore {
namespace {

/// What to try on a fresh stack, in order: the simplest cases, and then the simplest after the call before it, which
/// may have left something behind.
std::vector<Case> leads_of(const Suspect& suspect) {
  constexpr size_t kMostAlone = 3;
  std::vector<Case> leads;
  for (const auto& [which, sighting] : suspect.sightings) {
    if (leads.size() < kMostAlone) leads.push_back(which);
  }
  const auto& [simplest, sighting] = *suspect.sightings.begin();
  if (simplest.is_one_call() && sighting.before && sighting.before->is_one_call()) {
    leads.push_back(*sighting.before);
    leads.back().calls.push_back(simplest.calls.front());
  }
  return leads;
}

std::optional<Confirmed> confirm_any(RunShared& shared, const Subject& subject, const Suspect& suspect) {
  if (suspect.cause.kind == Cause::Kind::doubt) return std::nullopt;
  for (const Case& lead : leads_of(suspect)) {
    if (std::optional<Confirmed> confirmed = confirm(shared, subject, lead, suspect.cause)) return confirmed;
  }
  return std::nullopt;
}

Case shrunk(Lab& lab, const Search& search, const Confirmed& confirmed) {
  // What one call leaves behind for the next would be there for the next case too.
  const bool apart = !confirmed.which.is_one_call() && !confirmed.which.stagger;
  const auto failing_among = [&](const std::vector<Case>& cases) {
    std::vector<Case> failing;
    for (const Tried& tried : lab.run(cases, apart)) {
      if (tried.seen.shows(confirmed.cause)) failing.push_back(tried.which);
    }
    return failing;
  };
  return shrink(confirmed.which, [&](std::vector<Case> cases) -> std::optional<Case> {
    // Had one of those failed, it would have been the lead.
    std::erase_if(cases, [&](const Case& each) { return search.has_tried(each); });
    cases = failing_among(cases);
    if (confirmed.cause.may_be_chance()) cases = failing_among(failing_among(cases));
    return cases.empty() ? std::nullopt : std::optional(cases.front());
  });
}

}  // namespace

Inquiry inquire(RunShared& shared, Lab& lab, const std::vector<Subject>& subjects, const Search& search) {
  const std::vector<Suspect> suspects = search.suspects().sifted(lab);
  std::vector<std::optional<Confirmed>> confirmed(suspects.size());
  side_by_side(suspects.size(), lab.workers(), [&](size_t place) {
    confirmed[place] = confirm_any(shared, subjects[suspects[place].subject], suspects[place]);
  });
  Inquiry inquiry;
  for (size_t place = 0; place < suspects.size(); ++place) {
    if (!confirmed[place]) {
      inquiry.open.push_back(suspects[place]);
      continue;
    }
    const Confirmed& lead = *confirmed[place];
    const Case least = shrunk(lab, search, lead);
    const auto better = least < lead.which ? confirm(shared, subjects[least.subject], least, lead.cause) : std::nullopt;
    inquiry.confirmed.push_back(better.value_or(lead));
  }
  return inquiry;
}

}  // namespace faultdrill::explore
