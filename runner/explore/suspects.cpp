#include "runner/explore/suspects.hpp"

#include <set>

namespace faultdrill::explore {
namespace {

constexpr size_t kMostKept = 200;
constexpr size_t kMostLookedInto = 10;

/// That many with one call, and that many with more.
void keep_simplest(Suspect& suspect, size_t most) {
  size_t one_call = 0;
  size_t more_calls = 0;
  std::erase_if(suspect.sightings,
                [&](const auto& each) { return ++(each.first.is_one_call() ? one_call : more_calls) > most; });
}

void sift(Lab& lab, std::vector<Suspect>& suspects, Company company) {
  std::set<Case> again;
  for (const Suspect& suspect : suspects) {
    for (const auto& [which, sighting] : suspect.sightings) {
      if (suspect.cause.may_be_chance()) again.insert(which);
    }
  }
  for (const Tried& tried : lab.run({again.begin(), again.end()}, company)) {
    for (Suspect& suspect : suspects) {
      if (suspect.cause.may_be_chance() && !tried.seen.shows(suspect.cause)) suspect.sightings.erase(tried.which);
    }
  }
}

}  // namespace

void Suspects::add(const Tried& tried) {
  for (const Symptom& symptom : tried.seen.symptoms) {
    Suspect& suspect = by_cause_[{tried.which.subject, symptom.cause}];
    suspect.subject = tried.which.subject;
    suspect.cause = symptom.cause;
    suspect.cases += suspect.sightings.try_emplace(tried.which, symptom.observed, tried.before).second;
    keep_simplest(suspect, kMostKept);
  }
}

std::vector<Suspect> Suspects::sifted(Lab& lab) const {
  std::vector<Suspect> suspects;
  for (const auto& [key, suspect] : by_cause_) suspects.push_back(suspect);
  sift(lab, suspects, Company::crowd);
  for (Suspect& suspect : suspects) keep_simplest(suspect, kMostLookedInto);
  sift(lab, suspects, Company::in_turn);
  std::erase_if(suspects, [](const Suspect& suspect) { return suspect.sightings.empty(); });
  return suspects;
}

}  // namespace faultdrill::explore
