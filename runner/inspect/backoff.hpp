#pragma once

#include "runner/inspect/isolation.hpp"

namespace faultdrill::inspect {

/// Samples the waits between retries under one of these faults, each of which is retried.
Task<std::optional<Backoff>> measure_backoff(Isolation& isolation, std::vector<std::string> faults);

}  // namespace faultdrill::inspect
