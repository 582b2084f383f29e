#pragma once

#include <map>

#include "assertions/exploration.hpp"
#include "runner/explore/case.hpp"
#include "runner/explore/observation.hpp"

namespace faultdrill::explore {

/// Up to this length no sequence stands for another.
inline constexpr size_t kUnmergedDepth = 2;

/// The sequences that one tool has met. One is carried further only if the stack made another attempt after it.
class SequenceTree {
 public:
  explicit SequenceTree(size_t faults) : faults_(faults) {}

  void add(const Sequence& sequence, const Observation& seen);
  [[nodiscard]] bool has(const Sequence& sequence) const { return tried_.contains(sequence); }
  /// Whether it was tried, and the stack made no attempt after it.
  [[nodiscard]] bool is_dead_end(const Sequence& sequence) const {
    return has(sequence) && tried_.at(sequence).attempts <= sequence.size();
  }
  /// Those of that length after which the stack made another attempt.
  [[nodiscard]] std::vector<Sequence> retried(size_t length) const;

  /// What to try at that length, once the shorter ones are in: every fault after each group of beginnings that the
  /// stack treated alike. The members of a group take turns.
  [[nodiscard]] std::vector<Sequence> plan(size_t length) const;
  /// Every fault after every such beginning, less those that were tried.
  [[nodiscard]] std::vector<Sequence> untried(size_t length) const;
  [[nodiscard]] DepthCoverage coverage(size_t length) const;

 private:
  struct Entry {
    size_t attempts = 0;
    /// The same for sequences that the stack treated alike.
    size_t treatment = 0;
  };

  [[nodiscard]] std::vector<std::vector<Sequence>> beginnings(size_t length) const;

  size_t faults_;
  std::map<Sequence, Entry> tried_;
  std::map<std::string, size_t> treatments_;
};

}  // namespace faultdrill::explore
