#include "runner/init/init.hpp"

#include <fmt/format.h>

#include "cli/output.hpp"

namespace faultdrill {
namespace {

std::string describe_tools(const std::vector<init::ToolDraft>& tools) {
  constexpr size_t kWidestName = 40;
  size_t width = 0;
  for (const init::ToolDraft& tool : tools) width = std::clamp(printable(tool.name).size(), width, kWidestName);
  std::string usable;
  std::string left_out;
  for (const init::ToolDraft& tool : tools) {
    const bool is_usable = tool.left_out.empty();
    const std::string about = is_usable ? fmt::format("{:10}  {}", name_of(tool.effect), tool.route) : tool.left_out;
    (is_usable ? usable : left_out) += fmt::format("  {:{}}  {}\n", printable(tool.name), width, printable(about));
  }
  return left_out.empty() ? usable : usable + "Left as comments:\n" + left_out;
}

std::string next_command(const init::Options& options, const init::Written& written) {
  std::string command;
  for (const std::string& name : written.to_export) command += name + "=... ";
  command += "faultdrill run";
  if (options.stack_file != init::Options().stack_file) command += " -c " + shell_quoted(options.stack_file);
  return written.needs_allow_writes ? command + " --allow-writes" : command;
}

}  // namespace

ExitCode init_command(const init::Options& options, Interrupt& interrupt) {
  const init::Written written = init::write_stack_file(options, interrupt);
  print(fmt::format("Wrote {}, which passes the safety gate:\n{}\nNext: {}\n", printable(options.stack_file),
                    describe_tools(written.draft.tools), printable(next_command(options, written))));
  return ExitCode::pass;
}

}  // namespace faultdrill
