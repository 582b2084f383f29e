#include "cli/run.hpp"

#include "assertions/checks.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "cli/run_setup.hpp"
#include "cli/shards.hpp"
#include "scenarios/catalog.hpp"

namespace faultdrill {

PreparedRun::PreparedRun(const RunArguments& arguments, std::vector<Scenario> chosen)
    : options(run_options(arguments)),
      shard(parse_shard(arguments.shard)),
      scenarios(std::move(chosen)),
      stack(load_stack_file(arguments.stack_file)) {}

ExitCode run_prepared(const RunArguments& arguments, const PreparedRun& run, Interrupt& interrupt) {
  const Loop clock;
  const auto& [options, shard, scenarios, stack] = run;
  std::vector<Job> jobs = plan_jobs(stack, scenarios, options);
  prepare_outputs(arguments.output);
  RunPart part = part_of_run(jobs, stack, shard, arguments.seed);
  part.round = replace_earlier_run(options.out, part);
  jobs = take_shard(std::move(jobs), part);

  std::vector<Judgement> runs;
  std::string error;
  try {
    runs = run_suite(stack, jobs, options, interrupt, show_progress);
  } catch (const Error& stopped) {
    error = stopped.what();
  }
  return deliver(Report(std::move(runs), options.seed, clock.real_now(), error), arguments.output);
}

ExitCode run_command(const RunArguments& arguments, Interrupt& interrupt) {
  return run_prepared(arguments, PreparedRun(arguments, find_scenarios(arguments.scenarios, check_names())), interrupt);
}

}  // namespace faultdrill
