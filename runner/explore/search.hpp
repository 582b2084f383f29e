#pragma once

#include "runner/explore/lab.hpp"
#include "runner/explore/options.hpp"
#include "runner/explore/suspects.hpp"
#include "runner/explore/tree.hpp"

namespace faultdrill::explore {

/// Tries the sequences of each length in turn, and then random cases, until it is done or its budget is spent.
class Search {
 public:
  /// It gives the subjects their alphabets.
  Search(Lab& lab, std::vector<Subject>& subjects, const Options& options, Random random, bool may_crowd)
      : lab_(lab),
        subjects_(subjects),
        options_(options),
        random_(random),
        may_crowd_(may_crowd),
        tools_(subjects.size()) {}

  void run();

  /// Whether it ran just that case.
  [[nodiscard]] bool has_tried(const Case& which) const;
  [[nodiscard]] const Suspects& suspects() const { return suspects_; }
  /// With nothing found yet.
  [[nodiscard]] Exploration coverage() const;

 private:
  struct Tool {
    SequenceTree tree{0};
    bool has_token = false;
    size_t longer = 0;
    size_t overlapping = 0;
  };

  void choose_alphabets();
  void search_depth(size_t length);
  void check_dead_ends(std::vector<Case> singles);
  void search_at_random();
  void try_cases(std::vector<Case> cases);

  Lab& lab_;
  std::vector<Subject>& subjects_;
  const Options& options_;
  Random random_;
  bool may_crowd_;
  std::vector<Tool> tools_;
  Suspects suspects_;
  size_t cases_ = 0;
  SearchEnd end_ = SearchEnd::finished;
};

}  // namespace faultdrill::explore
