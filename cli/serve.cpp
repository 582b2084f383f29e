#include "runner/serve.hpp"

#include <fmt/core.h>

#include "cli/output.hpp"
#include "common/config/document.hpp"

namespace faultdrill {
namespace {

/// An earlier run's history is never written over.
std::filesystem::path free_history_file(const std::filesystem::path& folder) {
  std::filesystem::path file = folder / "serve.jsonl";
  for (int number = 2; std::filesystem::exists(file); ++number) file = folder / fmt::format("serve-{}.jsonl", number);
  return file;
}

}  // namespace

ExitCode serve_command(const ServeArguments& arguments, Interrupt& interrupt) {
  ServeOptions options{
      .file = arguments.file.empty() ? catch_all_serve_file() : read_serve_file(load_document(arguments.file)),
      .address = {arguments.host, arguments.port},
      .seed = seed_or_random(arguments.seed)};
  if (!arguments.script.empty()) {
    const std::vector<Step> steps = read_steps(parse_document("--script", arguments.script));
    for (Route& route : options.file.routes) route.script.steps = steps;
  }
  if (!arguments.out.empty()) options.history_file = free_history_file(arguments.out);
  options.on_listening = [&](const Address& address) {
    print(fmt::format("backend {}\nseed {}\n", address.url(), options.seed));
  };

  const ServeTotals totals = serve(options, interrupt);
  const std::string saved = arguments.out.empty() ? "" : "; history in " + printable(options.history_file.string());
  fmt::print(stderr, "{}, {}{}\n", counted(totals.requests, "request"), counted(totals.commits, "commit"), saved);
  return ExitCode::pass;
}

}  // namespace faultdrill
