#include "runner/explore/lab.hpp"

#include <spdlog/spdlog.h>

#include "common/base/machine.hpp"
#include "runner/workers.hpp"

namespace faultdrill::explore {
namespace {

/// Enough that starting the stack is a small part of a batch's time.
constexpr size_t kLargestBatch = 500;

}  // namespace

/// As in real time, or on a machine that is too busy for short jumps.
bool Lab::mostly_waits() const {
  Duration simulated{};
  Duration real{};
  for (const Totals& totals : totals_) {
    simulated += totals.judgement.simulated;
    real += totals.judgement.elapsed;
  }
  return !shared_.real_time.reason().empty() || simulated < 2 * real;
}

size_t Lab::workers() const {
  const size_t most = is_solitary_ ? 1 : worker_count(shared_.stack, shared_.options);
  // While the clock jumps, more would only spend the time on starting.
  return shared_.options.jobs != 0 || mostly_waits() ? most : std::min<size_t>(most, 4 * processor_count());
}

size_t Lab::round_size() const { return kLargestBatch * std::max<size_t>(8, subjects_.size()); }

size_t Lab::batch_size(size_t cases, Company company) const {
  const auto shared_by = [&](size_t copies, size_t smallest) {
    return std::clamp((cases + copies - 1) / copies, smallest, kLargestBatch);
  };
  if (company == Company::crowd) return shared_by(std::min<size_t>(workers(), 2 * processor_count()), 100);
  if (company == Company::apart) return shared_by(workers(), 1);
  return shared_by(workers(), mostly_waits() ? 8 : 20);
}

// Batches are in the order of their first cases, so that the early cases are the ones run if time is short.
std::vector<Batch> Lab::split(const std::vector<Case>& cases, Company company) {
  std::vector<Batch> batches;
  std::map<size_t, size_t> filling;
  std::vector<size_t> room(subjects_.size());
  for (const Case& which : cases) {
    if (room[which.subject] == 0) {
      const Company allowed = bears_crowds(which.subject) ? company : std::max(company, Company::in_turn);
      room[which.subject] = batch_size(cases.size(), allowed);
      filling[which.subject] = batches.size();
      batches.push_back({&subjects_[which.subject], {}, seeds_(), allowed, [this] { return is_over(); }});
    }
    batches[filling[which.subject]].cases.push_back(&which);
    --room[which.subject];
  }
  return batches;
}

/// Why the stack did not start, or nothing. The cases that were not run stay in the batch.
std::string Lab::work_through(Batch& batch, std::map<const Case*, Tried>& tried) {
  while (!batch.cases.empty() && !is_over()) {
    const size_t subject = batch.cases.front()->subject;
    if (!bears_crowds(subject)) batch.company = std::max(batch.company, Company::in_turn);
    BatchResult result = run_batch(shared_, batch);
    ++batch.seed;
    if (result.was_disturbed) {
      spdlog::debug("{}: calls disturb one another, so cases go in turn", printable(batch.subject->job.title()));
      set_bears_crowds(subject, false);
      continue;
    }
    const Judgement& judgement = result.job.judgement;
    if (judgement.end == RunEnd::error && result.seen.empty()) return judgement.reason;
    const std::scoped_lock lock(mutex_);
    add_to_totals(subject, result);
    for (size_t place = 0; place < result.seen.size(); ++place) {
      Tried& entry = tried[batch.cases[place]];
      entry.which = *batch.cases[place];
      entry.seen = std::move(result.seen[place]);
      if (place > 0) entry.before = *batch.cases[place - 1];
    }
    batch.cases.erase(batch.cases.begin(), batch.cases.begin() + std::ssize(result.seen));
  }
  return "";
}

void Lab::add_to_totals(size_t subject, const BatchResult& result) {
  const Judgement& batch = result.job.judgement;
  Totals& totals = totals_[subject];
  Judgement& sum = totals.judgement;
  if (sum.checks.empty()) sum.checks = batch.checks;
  if (sum.info.started.empty()) sum.info = batch.info;
  if (sum.notes.empty()) sum.notes = batch.notes;
  sum.elapsed += batch.elapsed;
  sum.simulated += batch.simulated;
  sum.clock.skipped += batch.clock.skipped;
  sum.clock.real_time = batch.clock.real_time;
  for (const auto& [cause, time] : batch.clock.held) sum.clock.held[cause] += time;
  for (const CheckResult& check : batch.checks) totals.passes[check.name] += check.passes;
  totals.starts += result.starts;
}

std::vector<Tried> Lab::run(const std::vector<Case>& cases, Company company) {
  std::vector<Batch> batches = split(cases, company);
  std::map<const Case*, Tried> tried;
  std::atomic<bool> has_failed = false;
  side_by_side(batches.size(), workers(), [&](size_t place) {
    if (!has_failed && !work_through(batches[place], tried).empty()) has_failed = true;
  });
  // The gate has seen it start, so it may need a file or a port of its own that the stack file does not show.
  is_solitary_ |= has_failed;
  for (Batch& batch : batches) {
    if (const std::string error = work_through(batch, tried); !error.empty()) throw Error(error);
  }
  std::vector<Tried> in_order;
  for (auto& [which, entry] : tried) in_order.push_back(std::move(entry));
  return in_order;
}

}  // namespace faultdrill::explore
