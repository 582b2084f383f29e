#pragma once

#include "runner/explore/case_file.hpp"
#include "runner/explore/observation.hpp"
#include "runner/rig.hpp"

namespace faultdrill::explore {

/// A case that may fail on a fresh stack, and how often its file makes each call.
struct Lead {
  Case which;
  int repeats = 1;
};

/// One whose scenario file fails as `run` runs it.
struct Confirmed {
  Case which;
  int repeats = 1;
  Cause cause;
  CaseFile file;
  Judgement judgement;
  /// False if time ran out first.
  bool is_shrunk = true;
};

/// Runs its file on two fresh stacks, with two seeds. Both must show the cause.
std::optional<Confirmed> confirm(RunShared& shared, const Subject& subject, const Lead& lead, const Cause& cause);

}  // namespace faultdrill::explore
