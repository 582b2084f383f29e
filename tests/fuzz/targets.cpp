#include "tests/fuzz/targets.hpp"

#include <map>

#include "common/base/error.hpp"
#include "common/base/text.hpp"

namespace faultdrill::fuzz {

void require(bool holds, const char* property) {
  if (!holds) throw std::logic_error(property);
}

void run_target(std::string_view name, std::string_view input) {
  static const std::map<std::string_view, void (*)(std::string_view)> kTargets{{"config", config},
                                                                               {"recordings", recordings},
                                                                               {"policies", policies},
                                                                               {"histories", histories},
                                                                               {"templates", templates},
                                                                               {"durations", durations},
                                                                               {"routes", routes},
                                                                               {"expressions", expressions},
                                                                               {"sse", sse},
                                                                               {"mcp", mcp}};
  try {
    kTargets.at(name)(input);
  } catch (const Error& refusal) {
    for (const std::string_view line : split(refusal.what(), '\n'))
      require(printable(line) == line, "an error is safe on a terminal");
  }
}

}  // namespace faultdrill::fuzz
