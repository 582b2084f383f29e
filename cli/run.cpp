#include "assertions/checks.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "cli/shards.hpp"
#include "common/config/document.hpp"
#include "scenarios/catalog.hpp"

namespace faultdrill {
namespace {

std::string default_stack_file() {
  for (const char* name : {"faultdrill.yaml", "faultdrill.yml", "faultdrill.json"}) {
    if (std::filesystem::exists(name)) return name;
  }
  throw Error(
      "there is no faultdrill.yaml here\n  hint: name a stack file with -c, or write one with \"faultdrill init\"");
}

}  // namespace

ExitCode run_command(const RunArguments& arguments, Interrupt& interrupt) {
  const Loop clock;
  const RunOptions options{seed_or_random(arguments.seed),
                           arguments.out,
                           known_checks(arguments.checks),
                           arguments.tools,
                           arguments.allow_writes,
                           arguments.real_time,
                           arguments.jobs,
                           !arguments.output.html.empty()};
  const Shard shard = parse_shard(arguments.shard);
  const std::vector<Scenario> scenarios = find_scenarios(arguments.scenarios, check_names());
  const std::string path = arguments.stack_file.empty() ? default_stack_file() : arguments.stack_file;
  const StackFile stack = read_stack_file(load_document(path), path);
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

}  // namespace faultdrill
