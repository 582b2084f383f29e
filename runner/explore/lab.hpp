#pragma once

#include "runner/explore/batch.hpp"

namespace faultdrill::explore {

/// What came of a case, with the one that the same stack met just before it.
struct Tried {
  Case which;
  std::optional<Case> before;
  Observation seen;
};

/// Runs cases in batches, on copies of the stack side by side.
class Lab {
 public:
  /// The sums for one subject, over all its batches.
  struct Totals {
    /// Of its first batch, with the times and notes of all.
    Judgement judgement;
    /// By check: how many calls it passed.
    std::map<std::string, size_t> passes;
    size_t starts = 0;
  };

  Lab(RunShared& shared, const std::vector<Subject>& subjects)
      : shared_(shared), subjects_(subjects), totals_(subjects.size()), bears_crowds_(subjects.size()) {}

  /// Those that were run before the time was up, in their order. A subject that bears no crowd takes its cases in turn.
  /// Throws Error if the stack does not start.
  std::vector<Tried> run(const std::vector<Case>& cases, Company company);

  /// None does at first, and a crowd that is disturbed ends it.
  void set_bears_crowds(size_t subject, bool does) { bears_crowds_[subject] = does; }
  [[nodiscard]] bool bears_crowds(size_t subject) const { return bears_crowds_[subject]; }

  /// From now on, in real time.
  void allow(Duration time) { until_ = elapsed() + time; }
  [[nodiscard]] bool is_over() const { return elapsed() >= until_ || shared_.interrupt.raised(); }
  [[nodiscard]] Duration elapsed() const { return clock_.real_now(); }
  /// How many copies of the stack are run at once.
  [[nodiscard]] size_t workers() const;
  /// As many cases as keep them busy for a while.
  [[nodiscard]] size_t round_size() const;
  [[nodiscard]] const Totals& totals(size_t subject) const { return totals_[subject]; }

 private:
  [[nodiscard]] bool mostly_waits() const;
  std::vector<Batch> split(const std::vector<Case>& cases, Company company);
  [[nodiscard]] size_t batch_size(size_t cases, Company company) const;
  std::string work_through(Batch& batch, std::map<const Case*, Tried>& tried);
  void add_to_totals(size_t subject, const BatchResult& result);

  RunShared& shared_;
  const std::vector<Subject>& subjects_;
  std::vector<Totals> totals_;
  std::vector<std::atomic<bool>> bears_crowds_;
  Loop clock_;
  Duration until_ = kForever;
  Random seeds_{shared_.options.seed};
  /// A second copy of the stack would not start.
  bool is_solitary_ = false;
  std::mutex mutex_;
};

}  // namespace faultdrill::explore
