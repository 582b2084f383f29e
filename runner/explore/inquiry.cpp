#include "runner/explore/inquiry.hpp"

#include "assertions/checks.hpp"
#include "runner/explore/shrink.hpp"
#include "runner/workers.hpp"

namespace faultdrill::explore {
namespace {

/// Enough for a failure that jitter decides, and for `backs-off` to tell a fast loop from jitter.
constexpr int kManyCalls = 20;

/// What to try on a fresh stack, in order: the simplest cases that showed it, and then the simplest with the company
/// that it had, since one call may harm another.
std::vector<Lead> leads_of(const Suspect& suspect) {
  constexpr int kMostOfAKind = 2;
  const auto& [simplest, sighting] = *suspect.sightings.begin();
  const bool needs_many = suspect.cause.check == kBacksOff.name;
  std::vector<Lead> leads;
  std::map<bool, int> of_kind;
  for (const auto& [which, other] : suspect.sightings) {
    if (++of_kind[which.is_one_call()] > kMostOfAKind) continue;
    if (!needs_many) leads.push_back({which});
    if (which.is_one_call() && (needs_many || &which == &simplest)) leads.push_back({which, kManyCalls});
  }
  if (needs_many || !simplest.is_one_call()) return leads;
  const Sequence& call = simplest.calls.front();
  if (sighting.before && sighting.before->is_one_call()) {
    const Case in_turn{suspect.subject, {sighting.before->calls.front(), call}};
    leads.push_back({in_turn});
  }
  const Case overlapping{suspect.subject, {call, call}, 50ms};
  leads.push_back({overlapping});
  return leads;
}

std::optional<Confirmed> confirm_any(RunShared& shared, const Subject& subject, const Suspect& suspect) {
  if (suspect.cause.kind == Cause::Kind::doubt) return std::nullopt;
  for (const Lead& lead : leads_of(suspect)) {
    if (std::optional<Confirmed> confirmed = confirm(shared, subject, lead, suspect.cause)) return confirmed;
  }
  return std::nullopt;
}

/// Clears `is_shrunk` if time runs out.
Case shrunk(Lab& lab, const Search& search, const Confirmed& confirmed, bool& is_shrunk) {
  // Where one call harms another, other cases would do the same.
  const Company among_calls = confirmed.which.stagger ? Company::in_turn : Company::apart;
  const Company company = confirmed.which.is_one_call() ? Company::crowd : among_calls;
  const auto failing_among = [&](const std::vector<Case>& cases) {
    const std::vector<Tried> results = lab.run(cases, company);
    is_shrunk &= results.size() == cases.size();
    std::vector<Case> failing;
    for (const Tried& tried : results) {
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

Confirmed least_of(RunShared& shared, Lab& lab, const Search& search, const Subject& subject, Confirmed confirmed) {
  bool is_shrunk = true;
  const Lead least{shrunk(lab, search, confirmed, is_shrunk), confirmed.repeats};
  if (least.which < confirmed.which) confirmed = confirm(shared, subject, least, confirmed.cause).value_or(confirmed);
  confirmed.is_shrunk = is_shrunk;
  return confirmed;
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
    if (confirmed[place]) {
      inquiry.confirmed.push_back(least_of(shared, lab, search, subjects[suspects[place].subject], *confirmed[place]));
    } else if (suspects[place].cause.check != kBacksOff.name) {
      // That check's pass over many calls shows that the short waits were jitter.
      inquiry.open.push_back(suspects[place]);
    }
  }
  return inquiry;
}

}  // namespace faultdrill::explore
