#include <fmt/format.h>

#include "assertions/checks.hpp"
#include "cli/output.hpp"
#include "common/config/document.hpp"
#include "reports/clock_use.hpp"
#include "reports/terminal_report.hpp"
#include "runner/suite.hpp"
#include "scenarios/catalog.hpp"

namespace faultdrill {
namespace {

const Pairs kStacks{
#include "demo_stacks.inc"
};

std::vector<Judgement> drill(const std::string& file, const RunOptions& options, Interrupt& interrupt) {
  const std::vector<Scenario> catalog = load_catalog(check_names());
  const StackFile stack = read_stack_file(parse_document(file, std::string(value_or_empty(kStacks, file))), file);
  return run_suite(stack, plan_jobs(stack, catalog, options), options, interrupt, [](const SuiteProgress&) {});
}

std::string side_by_side(const Report& careless, const Report& sound, const Style& style) {
  std::string out = style.bold(fmt::format("{:<24}{:<10}{}", "check", "careless", "sound")) + "\n";
  for (const CheckReport& check : careless.checks()) {
    const Verdict other = std::ranges::find(sound.checks(), check.name, &CheckReport::name)->verdict;
    if (worse(check.verdict, other) != Verdict::skipped)
      out += fmt::format("{:<24}{}{}\n", check.name, style.verdict(check.verdict, 10), style.verdict(other));
  }
  return out;
}

}  // namespace

ExitCode demo_command(const DemoArguments& arguments, Interrupt& interrupt) {
  const Loop clock;
  const RunOptions options{.seed = arguments.seed.value_or(1)};
  const Report careless(drill("careless.yaml", options, interrupt), options.seed, {});
  const Report sound(drill("sound.yaml", options, interrupt), options.seed, {});
  const Duration simulated = simulated_time_of(careless) + simulated_time_of(sound);
  const Style style = style_for(stdout);
  print("Two gateways in front of one invoice API meet the same faults. The careless one fails like this:\n\n" +
        terminal_failures(careless, style, false) + side_by_side(careless, sound, style) +
        fmt::format("\n{} of faults took {}. To judge your own stack: faultdrill run -c FILE\n", describe(simulated),
                    describe(clock.real_now())));
  if (careless.verdict() == Verdict::fail && sound.verdict() == Verdict::pass) return ExitCode::pass;
  print(terminal_report(sound, style));
  return sound.verdict() == Verdict::fail ? ExitCode::fail : ExitCode::inconclusive;
}

}  // namespace faultdrill
