#pragma once

#include <set>

#include "runner/explore/tree.hpp"

namespace faultdrill::explore {

/// Draws one tool's random cases, none twice. Most are sequences that merging left out, those of common faults first;
/// the others are longer sequences and overlapping calls.
class Sampler {
 public:
  struct Options {
    size_t subject = 0;
    /// How deep the tree goes.
    size_t depth = 0;
    bool may_overlap = false;
  };

  Sampler(const Subject& subject, const SequenceTree& tree, Options options, Random random);

  /// Nothing once it finds no new case.
  std::optional<Case> draw();
  [[nodiscard]] size_t left_out() const { return left_out_.size(); }

 private:
  void gather_left_out(const SequenceTree& tree);
  size_t below(size_t count) { return random_() % count; }
  uint8_t draw_fault(bool is_last);
  Sequence draw_sequence(size_t length);
  Case draw_longer();
  Case draw_overlapping();

  const Subject& subject_;
  Options options_;
  Random random_;
  /// The last is drawn first.
  std::vector<Sequence> left_out_;
  /// The faults after which the stack made another attempt.
  Sequence retried_;
  size_t most_at_once_;
  std::set<Case> drawn_;
};

}  // namespace faultdrill::explore
