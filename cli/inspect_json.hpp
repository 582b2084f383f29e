#pragma once

#include "runner/inspect/findings.hpp"

namespace faultdrill {

std::string inspect_json(const inspect::Inspection& inspection, uint64_t seed, Duration elapsed);

}  // namespace faultdrill
