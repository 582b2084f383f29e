#include "runner/replay.hpp"

#include <cmath>

#include "assertions/checks.hpp"
#include "cli/history_files.hpp"
#include "cli/output.hpp"
#include "cli/run.hpp"
#include "runner/interrupt.hpp"
#include "scenarios/catalog.hpp"

namespace faultdrill {
namespace {

void require_kept(const std::filesystem::path& traffic, const RunArguments& given) {
  const auto is_same = [](const std::filesystem::path& one, const std::filesystem::path& other) {
    std::error_code missing;
    return std::filesystem::equivalent(one, other, missing);
  };
  if (is_same(std::filesystem::absolute(traffic).parent_path(), given.out) && info_if_history(traffic))
    throw Error("--out would replace the history that is being replayed; name another folder");
  const OutputArguments& output = given.output;
  for (const std::string& report : {output.json, output.junit, output.html, output.markdown}) {
    if (is_same(traffic, report)) throw Error("a report would replace the recording; give it a file of its own");
  }
}

}  // namespace

ExitCode replay_command(const ReplayArguments& arguments, Interrupt& interrupt) {
  if (!(arguments.speed > 0) || std::isinf(arguments.speed))
    throw Error("--speed takes a number above 0, as in 10 for ten times as fast");
  const RunArguments& given = arguments.run;
  PreparedRun run(given, given.scenarios.empty() ? replay_scenarios(!given.checks.empty())
                                                 : find_scenarios(given.scenarios, check_names()));
  require_kept(arguments.traffic, given);
  // A recording that cannot be read must not leave an earlier run's reports in place.
  prepare_outputs(given.output);
  Replay replay{
      read_recording(arguments.traffic, run.stack.tools, arguments.speed, [&] { return interrupt.raised(); })};
  run.options.replay = &replay;
  return run_prepared(given, run, interrupt);
}

}  // namespace faultdrill
