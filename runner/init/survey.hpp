#pragma once

#include "runner/init/options.hpp"
#include "runner/init/probe.hpp"

namespace faultdrill::init {

/// Starts the stack and studies its tools, the reads first. A stack may be pointed at a real service by mistake, so
/// this throws Error at the first call that does not arrive, unless an earlier one has; and also if no tool is of use.
Task<Draft> survey(Probe& probe, const Options& options);

}  // namespace faultdrill::init
