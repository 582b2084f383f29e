#include "runner/explore/explore.hpp"

#include <fmt/format.h>

#include "cli/output.hpp"
#include "cli/run_setup.hpp"

namespace faultdrill {
namespace {

std::optional<Duration> time_budget(const std::string& text) {
  if (text.empty()) return std::nullopt;
  const std::optional<Duration> time = parse_duration(text);
  if (!time || *time <= 0s || *time > kLongestDuration)
    throw Error(printable(fmt::format("--time takes a duration with its unit, as in 90s or 5m, not \"{}\"", text)));
  return time;
}

/// Now, and not after the search.
void make_folder(const std::filesystem::path& folder) {
  std::error_code error;
  if (!folder.empty()) std::filesystem::create_directories(folder, error);
  if (error) throw Error(printable(fmt::format("cannot make the folder {}: {}", folder.string(), error.message())));
}

}  // namespace

ExitCode explore_command(const ExploreArguments& arguments, Interrupt& interrupt) {
  const Loop clock;
  const explore::Options search{arguments.depth, time_budget(arguments.time), arguments.cases, arguments.run.out,
                                [](const std::string& line) { fmt::print(stderr, "{}\n", line); }};
  RunOptions options = run_options(arguments.run);
  // The folder is for scenarios, not histories.
  options.out.clear();
  const std::vector scenarios{explore::search_scenario(options.checks)};
  const StackFile stack = load_stack_file(arguments.run.stack_file);
  const std::vector<Job> jobs = plan_jobs(stack, scenarios, options);
  prepare_outputs(arguments.run.output);
  make_folder(search.out);

  explore::Result result;
  std::string error;
  try {
    result = explore::explore(stack, jobs, options, search, interrupt);
  } catch (const Error& stopped) {
    error = stopped.what();
  }
  return deliver(Report(std::move(result.runs), options.seed, clock.real_now(), error, std::move(result.exploration)),
                 arguments.run.output);
}

}  // namespace faultdrill
