#pragma once

#include "runner/inspect/outage.hpp"

namespace faultdrill::inspect {

/// Opens the breaker in several ways, each on a fresh stack, and keeps `threshold` at what fits them all.
class ThresholdSearch {
 public:
  /// `first` is a life in which overlapping calls under that fault opened it.
  ThresholdSearch(Lab& lab, std::string fault, SeenCalls first, std::optional<Threshold>& threshold);

  /// Tells the kinds of rule apart, and calls from attempts.
  Task<> find_rule();
  /// Narrows the window, the ratio and the count.
  Task<> refine();
  /// An outage that opens it, and leaves few calls open.
  [[nodiscard]] Outage plain_outage() const;

 private:
  /// On a fresh stack, in this order.
  struct Experiment {
    int failures_first = 0;
    int successes_first = 0;
    Duration gap{};
    int successes_between = 0;
    /// Slow, so that the count is exact on a busy machine too, if the window is long enough.
    bool is_careful = false;
  };

  [[nodiscard]] Outage outage_for(const Experiment& experiment) const;
  Task<> find_unit();
  Task<> run(Experiment experiment);
  Task<> narrow_window();
  [[nodiscard]] bool counts_attempts() const { return fit_ && fit_->counts == BreakerCounts::attempts; }

  Lab& lab_;
  std::string fault_;
  std::vector<SeenCalls> lives_;
  std::optional<Threshold> fit_;
  std::optional<Threshold>& threshold_;
  /// The failed calls that opened it at first, at most.
  int calls_to_open_ = 1;
  BreakerCounts known_counts_{};
  Duration time_to_open_{};
  bool opens_one_by_one_ = false;
};

}  // namespace faultdrill::inspect
