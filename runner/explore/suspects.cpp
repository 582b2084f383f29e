#include "runner/explore/suspects.hpp"

#include <set>

namespace faultdrill::explore {
namespace {

constexpr size_t kMostKept = 200;

void sift(Lab& lab, std::vector<Suspect>& suspects) {
  std::set<Case> again;
  for (const Suspect& suspect : suspects) {
    for (const auto& [which, sighting] : suspect.sightings) {
      if (suspect.cause.may_be_chance()) again.insert(which);
    }
  }
  for (const Tried& tried : lab.run({again.begin(), again.end()})) {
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
    if (suspect.sightings.size() > kMostKept) suspect.sightings.erase(std::prev(suspect.sightings.end()));
  }
}

std::vector<Suspect> Suspects::sifted(Lab& lab) const {
  std::vector<Suspect> suspects;
  for (const auto& [key, suspect] : by_cause_) suspects.push_back(suspect);
  sift(lab, suspects);
  sift(lab, suspects);
  std::erase_if(suspects, [](const Suspect& suspect) { return suspect.sightings.empty(); });
  return suspects;
}

}  // namespace faultdrill::explore
