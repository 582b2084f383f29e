#include "cli/history_files.hpp"
#include "cli/output.hpp"
#include "common/base/error.hpp"
#include "common/history/reader.hpp"
#include "common/net/loop.hpp"

namespace faultdrill {

ExitCode check_command(const CheckArguments& arguments) {
  const Loop clock;
  const std::vector<std::string> checks = known_checks(arguments.checks);
  std::vector<Judgement> runs;
  std::optional<uint64_t> seed;
  std::string error;
  try {
    for (const auto& file : histories_of_one_run(arguments.histories)) {
      Judgement run = judge(read_history(file), checks, !arguments.output.html.empty());
      seed = seed.value_or(run.info.seed);
      if (!run.checks.empty() || checks.empty()) runs.push_back(std::move(run));
    }
  } catch (const Error& refused) {
    // The reports are written all the same, so that CI does not publish earlier ones.
    error = refused.what();
    runs.clear();
  }
  return deliver(Report(std::move(runs), seed.value_or(0), clock.real_now(), error), arguments.output);
}

}  // namespace faultdrill
