#pragma once

#include "assertions/exploration.hpp"
#include "runner/explore/confirm.hpp"

namespace faultdrill::explore {

/// One scenario file, and how it was judged on each of its tools.
struct Found {
  FoundScenario scenario;
  std::vector<Judgement> runs;
};

/// Failures with the same steps share a file, whatever their checks and tools. It is written if `folder` is not empty.
/// Throws Error.
std::vector<Found> write_findings(const std::vector<Confirmed>& confirmed, const std::vector<Subject>& subjects,
                                  const std::filesystem::path& folder);

}  // namespace faultdrill::explore
