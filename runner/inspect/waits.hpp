#pragma once

#include "runner/inspect/findings.hpp"
#include "runner/inspect/seen.hpp"

namespace faultdrill::inspect {

inline constexpr size_t kFewestToJudgeJitter = 5;

/// The backoff that these calls show, all under one lasting fault. Jitter is taken to be uniform. Nothing if none
/// waited.
std::optional<Backoff> read_backoff(const SeenCalls& calls);

/// In seconds: the most that it may wait before that retry, counted from 0, even one that was never seen.
double longest_wait_before(const Backoff& backoff, size_t retry);

}  // namespace faultdrill::inspect
