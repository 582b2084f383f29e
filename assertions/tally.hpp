#pragma once

#include <fmt/format.h>

#include <functional>

#include "assertions/timeline.hpp"
#include "assertions/trial.hpp"

namespace faultdrill {

/// Gathers what one check sees. It cannot pass unless something was judged.
class Tally {
 public:
  void pass() { ++passes_; }
  /// One finding is kept for each phase and expectation, so `prove` is called for the first only.
  void fail(const Intent& intent, std::string expected, std::string observed, const std::function<Evidence()>& prove);
  /// With the call's timeline as the proof.
  void fail(const Call& call, std::string expected, std::string observed);
  /// Something that should have been judged could not be.
  void doubt(std::string reason);
  void doubt(const Call& call, std::string reason);
  /// The same, where a quieter machine might settle it.
  void doubt_for_noise(std::string measurement, const Call* call = nullptr);

  /// In place of the number of passes, as CheckResult::weight.
  void weigh(double weight) { weight_ = weight; }

  [[nodiscard]] size_t passes() const { return passes_; }
  [[nodiscard]] CheckResult conclude(std::string if_passed, std::string if_nothing_judged);

 private:
  size_t passes_ = 0;
  std::vector<Finding> findings_;
  std::string doubt_;
  bool doubt_is_noise_ = false;
  std::vector<Doubt> doubted_calls_;
  std::optional<double> weight_;
};

}  // namespace faultdrill
