#include "runner/explore/summary.hpp"

#include <fmt/format.h>

namespace faultdrill::explore {
namespace {

/// Why the suspect keeps its check from passing, or nothing.
std::string doubt_from(const Suspect& suspect, const Alphabet& faults) {
  const auto& [which, sighting] = *suspect.sightings.begin();
  const bool is_doubt = suspect.cause.kind == Cause::Kind::doubt;
  if (!is_doubt && suspect.cause.may_be_chance()) return "";
  return fmt::format("{}{}, after {}", is_doubt ? "" : "unconfirmed: ", sighting.observed, describe(which, faults));
}

/// `first` is the check's result in the first batch.
CheckResult sum_of(const CheckResult& first, size_t passes) {
  CheckResult sum{first.name, first.tool, Verdict::pass,
                  fmt::format("no failure in {} to {}", counted(passes, "call"), first.tool)};
  sum.weight = static_cast<double>(passes);
  sum.known = first.known;
  if (passes == 0) {
    sum.verdict = first.verdict == Verdict::skipped ? Verdict::skipped : Verdict::inconclusive;
    sum.summary = first.summary;
  }
  return sum;
}

}  // namespace

void add_doubt(Judgement& judgement, std::string name, std::string reason) {
  std::erase_if(judgement.checks, [&](const CheckResult& result) { return result.name == name; });
  judgement.checks.push_back({std::move(name), judgement.info.tool, Verdict::inconclusive, std::move(reason)});
  judgement.verdict = worse(judgement.verdict, Verdict::inconclusive);
}

Judgement judge_search(size_t place, const Subject& subject, const Lab::Totals& totals, const Inquiry& inquiry) {
  const auto has_failed = [&](const std::string& check) {
    return std::ranges::any_of(inquiry.confirmed, [&](const Confirmed& each) {
      return each.which.subject == place && each.cause.check == check;
    });
  };
  const auto is_known = [&](const std::string& check) {
    return std::ranges::any_of(subject.job.info.known, [&](const KnownFailure& known) {
      return known.check == check && known.tool == subject.tool().name;
    });
  };
  Judgement judgement = totals.judgement;
  judgement.info = subject.job.info;
  judgement.info.started = totals.judgement.info.started;
  judgement.checks.clear();
  for (const CheckResult& first : totals.judgement.checks) {
    if (has_failed(first.name)) continue;
    judgement.checks.push_back(sum_of(first, totals.passes.at(first.name)));
    judgement.verdict = worse(judgement.verdict, judgement.checks.back().verdict);
  }
  for (const Suspect& suspect : inquiry.open) {
    const std::string& check = suspect.cause.check;
    if (suspect.subject != place || has_failed(check) || is_known(check)) continue;
    if (std::string doubt = doubt_from(suspect, subject.faults); !doubt.empty())
      add_doubt(judgement, check.empty() ? "coverage" : check, std::move(doubt));
  }
  return judgement;
}

}  // namespace faultdrill::explore
