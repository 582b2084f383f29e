#pragma once

#include "runner/inspect/lab.hpp"

namespace faultdrill::inspect {

/// Makes faulted calls that a breaker does not cut short, as far as that can be done, and keeps what they showed.
class Isolation {
 public:
  explicit Isolation(Lab& lab) : lab_(lab) {}

  Lab& lab() { return lab_; }
  /// One call that takes these steps.
  Task<SeenCall> call(std::string steps);
  /// Overlapping calls that each take these steps. All are masked if a breaker opened.
  Task<SeenCalls> calls(std::string steps, int count);
  /// The next call goes to a fresh stack.
  void forget() { needs_restart_ = true; }

  /// Every call that reached the backend.
  [[nodiscard]] const SeenCalls& journal() const { return journal_; }

 private:
  Task<SeenCalls> try_calls(const std::string& steps, int count, bool escorted);
  Task<> escorted_call();

  Lab& lab_;
  SeenCalls journal_;
  bool needs_restart_ = false;
  bool is_fresh_ = true;
  bool has_breaker_ = false;
};

}  // namespace faultdrill::inspect
