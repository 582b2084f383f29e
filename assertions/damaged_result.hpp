#pragma once

#include <set>

#include "assertions/trial.hpp"

namespace faultdrill {

/// Finds a cut or spliced body that has no markers, as a real service's and a written example have none, by what
/// fault-free results look like.
class DamagedResults {
 public:
  explicit DamagedResults(const Trial& trial);

  /// What is wrong with the result of a call that claims success, or nothing.
  [[nodiscard]] std::string_view damage(const Call& call) const;
  /// Whether all that it had was a stream that was cut, and nothing shows its result to be whole.
  [[nodiscard]] bool rests_on_cut_stream(const Call& call) const;

 private:
  size_t healthy_calls_ = 0;

  std::string healthy_text_;
  std::set<Digest> healthy_shapes_;
};

}  // namespace faultdrill
