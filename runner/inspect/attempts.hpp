#pragma once

#include "runner/inspect/isolation.hpp"

namespace faultdrill::inspect {

/// A call under each lasting fault, by the fault's name.
using Survey = std::map<std::string, SeenCall>;

/// Fills it in for the statuses and for resets.
Task<> survey_faults(Isolation& isolation, Survey& survey);

/// The faults that drew the most attempts, the commonest first. Empty if none was retried.
std::vector<std::string> most_retried(const Survey& survey);

/// Sets the counts. One is exact only where the stack was free to go on: its breaker was closed, and the next wait
/// would have ended at a point in the call at which it has been seen to retry.
void count_attempts(const Survey& survey, const SeenCalls& journal, Retries& retries);

}  // namespace faultdrill::inspect
