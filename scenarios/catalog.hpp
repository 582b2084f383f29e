#pragma once

#include "scenarios/scenario.hpp"

namespace faultdrill {

/// The built-in scenarios, from the files in catalog/.
std::vector<Scenario> load_catalog(const std::vector<std::string>& known_checks);

/// Each word is a built-in scenario, a file or a folder of files. No words means the whole catalog. Throws Error.
std::vector<Scenario> find_scenarios(const std::vector<std::string>& words,
                                     const std::vector<std::string>& known_checks);

}  // namespace faultdrill
