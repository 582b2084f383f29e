#pragma once

#include "runner/inspect/findings.hpp"
#include "runner/inspect/seen.hpp"

namespace faultdrill::inspect {

/// The simplest rule under which a breaker would have opened when it did in each life, and stayed closed until then,
/// with the range of each setting for which that holds. Nothing if there is none. `earlier` is what fitted some of
/// these lives, and saves looking again at what they ruled out.
std::optional<Threshold> fit_threshold(const std::vector<SeenCalls>& lives, BreakerCounts known,
                                       const std::optional<Threshold>& earlier);

}  // namespace faultdrill::inspect
