#pragma once

#include "runner/suite.hpp"

namespace faultdrill {

/// On standard error: one line that is rewritten on a terminal, and otherwise a line for each job that ends.
void show_progress(const SuiteProgress& progress);

}  // namespace faultdrill
