#pragma once

#include "runner/explore/case_file.hpp"
#include "runner/explore/observation.hpp"
#include "runner/rig.hpp"

namespace faultdrill::explore {

/// A case whose scenario file fails as `run` runs it.
struct Confirmed {
  Case which;
  Cause cause;
  CaseFile file;
  Judgement judgement;
};

/// Runs its file on two fresh stacks, with two seeds. If either does not show the cause, it tries a file that makes
/// the call many times over.
std::optional<Confirmed> confirm(RunShared& shared, const Subject& subject, const Case& which, const Cause& cause);

}  // namespace faultdrill::explore
