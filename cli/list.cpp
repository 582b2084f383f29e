#include "assertions/checks.hpp"
#include "cli/output.hpp"
#include "scenarios/catalog.hpp"

namespace faultdrill {

ExitCode list_command() {
  const auto row = [](std::string_view name, std::string_view text) {
    std::string prefix = "  " + std::string(name);
    prefix.resize(26, ' ');
    return wrapped(prefix, text);
  };
  const Style style = style_for(stdout);
  std::string out = style.bold("Scenarios") + "\n";
  for (const Scenario& scenario : load_catalog(check_names())) out += row(scenario.name, scenario.about);
  out += "\n" + style.bold("Checks, and when they fail") + "\n";
  for (const Check* check : all_checks()) out += row(check->name, check->fails_when);
  print(out + "\n\"faultdrill explain NAME\" says more, also about stack-file, scenario-file and serve-file.\n");
  return ExitCode::pass;
}

}  // namespace faultdrill
