#include "runner/explore/inquiry.hpp"

#include "runner/explore/shrink.hpp"

namespace faultdrill::explore {
namespace {

/// What to try on a fresh stack, in order: the simplest cases that showed it, and then the simplest with the company
/// that it had, since one call may harm another.
std::vector<Case> leads_of(const Suspect& suspect) {
  constexpr size_t kMostOfAKind = 2;
  std::vector<Case> leads;
  for (const auto& [which, sighting] : suspect.sightings) {
    if (std::cmp_less(std::ranges::count(leads, which.is_one_call(), &Case::is_one_call), kMostOfAKind))
      leads.push_back(which);
  }
  const auto& [simplest, sighting] = *suspect.sightings.begin();
  if (!simplest.is_one_call()) return leads;
  const Sequence& call = simplest.calls.front();
  if (sighting.before && sighting.before->is_one_call())
    leads.push_back({suspect.subject, {sighting.before->calls.front(), call}});
  leads.push_back({suspect.subject, {call, call}, 50ms});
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
  // Where one call harms another, other cases would do the same.
  const Company among_calls = confirmed.which.stagger ? Company::in_turn : Company::apart;
  const Company company = confirmed.which.is_one_call() ? Company::crowd : among_calls;
  const auto failing_among = [&](const std::vector<Case>& cases) {
    std::vector<Case> failing;
    for (const Tried& tried : lab.run(cases, company)) {
      if (tried.seen.shows(confirmed.cause)) failing.push_back(tried.which);
    }
    return failing;
  };
  return shrink(confirmed.which, [&](std::vector<Case> cases) -> std::optional<Case> {
    // Had one of those failed, it would have been the lead.
    std::erase_if(cases, [&](const Case& each) { return confirmed.which.is_one_call() && search.has_tried(each); });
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
