#include <fmt/format.h>

#include "cli/inspect_json.hpp"
#include "cli/inspect_table.hpp"
#include "cli/output.hpp"
#include "cli/run_setup.hpp"
#include "common/base/files.hpp"
#include "runner/inspect/differences.hpp"
#include "runner/inspect/inspector.hpp"
#include "runner/inspect/measured_promises.hpp"
#include "runner/inspect/wording.hpp"

namespace faultdrill {
namespace {

using namespace inspect;

std::string promises_block(const std::vector<ToolFindings>& tools) {
  const Node promises = measured_promises(tools);
  std::string block = promises.items.empty() ? "promises: {}\n" : "promises:\n";
  for (const Node& promise : promises.items) block += fmt::format("  {}: {}\n", promise.key, flow_text(promise));
  if (promises.find("breaker")) return block;
  for (const ToolFindings& each : tools) {
    const Node own = measured_promises({&each, 1});
    if (const Node* breaker = own.find("breaker"))
      block += fmt::format("# Under tools.{}:\n#   promises: {{breaker: {}}}\n", printable(each.tool.name),
                           flow_text(*breaker));
  }
  return block;
}

std::string differences_table(const Inspection& inspection) {
  Rows rows{{"differs", "promised", "measured", "tools"}};
  for (const Difference& each : differences_in(inspection))
    rows.push_back({each.promise, shortened(each.promised, 40), each.measured, shortened(join(each.tools, ", "), 60)});
  return rows.size() > 1 ? "\n" + table(rows, "") : "";
}

std::string terminal_text(const Inspection& inspection, uint64_t seed, Duration elapsed) {
  std::string text = fmt::format("{}\n{}{}\n", inspect_table(inspection.tools), promises_block(inspection.tools),
                                 differences_table(inspection));
  for (const std::string& note : inspection.notes) {
    for (const std::string_view line : split(note, '\n')) text += wrapped("note  ", line);
  }
  return text + fmt::format("{} simulated in {}; seed {}\n", describe(inspection.simulated), describe(elapsed), seed);
}

}  // namespace

ExitCode inspect_command(const RunArguments& arguments, Interrupt& interrupt) {
  const Loop clock;
  const RunOptions options = run_options(arguments);
  StackFile stack = load_stack_file(arguments.stack_file);
  prepare_outputs(arguments.output);
  const Inspection inspection = inspect_stack(std::move(stack), options, interrupt, [](const std::string& line) {
    fmt::print(stderr, "{}\n", printable(line));
  });
  const Duration elapsed = clock.real_now();
  const std::string text = terminal_text(inspection, options.seed, elapsed);
  const std::string& json = arguments.output.json;
  if (json == kStandardOutput) {
    fmt::print(stderr, "{}", text);
    print(inspect_json(inspection, options.seed, elapsed));
  } else {
    print(text);
    if (!json.empty()) write_file(json, inspect_json(inspection, options.seed, elapsed));
  }
  if (inspection.end == RunEnd::error) return ExitCode::could_not_run;
  return inspection.end == RunEnd::complete ? ExitCode::pass : ExitCode::inconclusive;
}

}  // namespace faultdrill
