#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/base/random.hpp"

namespace faultdrill::test {

/// A seeded gateway policy with no promises, and what `inspect` should read from it. It has no setting that it can
/// never act on, such as attempts that do not fit in its deadline.
class RandomPolicy {
 public:
  explicit RandomPolicy(uint64_t seed);

  [[nodiscard]] const std::string& stack_text() const { return stack_text_; }

  // By their paths in the read tool's part of the JSON report. Times are in seconds.
  std::map<std::string, double> counts;
  std::map<std::string, double> amounts;
  std::map<std::string, std::string> words;
  /// Those of which nothing may be seen.
  std::vector<std::string> absent;

 private:
  bool chance(double share) { return random_.unit() < share; }
  template <typename Value>
  Value pick(std::initializer_list<Value> values) {
    return values.begin()[random_() % values.size()];
  }

  /// Gives the longest that the waits add up to.
  double add_retries(int attempts);
  void add_timeouts(int attempts, double waits);
  std::string threshold();
  void add_breaker(int attempts);

  Random random_;
  std::vector<std::string> policy_;
  std::string stack_text_;
};

}  // namespace faultdrill::test
