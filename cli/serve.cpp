#include "runner/serve.hpp"

#include <fmt/format.h>

#include "cli/output.hpp"
#include "common/config/document.hpp"
#include "reports/json_report.hpp"

namespace faultdrill {
namespace {

ServeFile file_of(const ServeArguments& arguments) {
  ServeFile file =
      arguments.file.empty() ? catch_all_serve_file() : read_serve_file(load_document(arguments.file), arguments.file);
  if (!arguments.script.empty()) {
    const std::vector<Step> steps = read_steps(parse_document("--script", arguments.script));
    for (Route& route : file.routes) route.script.steps = steps;
  }
  return file;
}

std::string verdict_json(Judgement run) {
  const uint64_t seed = run.info.seed;
  const Duration elapsed = run.elapsed;
  return json_report(Report({std::move(run)}, seed, elapsed));
}

std::string describe_saved(const std::vector<std::filesystem::path>& files, const std::string& folder) {
  if (files.empty()) return "";
  if (files.size() == 1) return "; history in " + printable(files.front().string());
  return fmt::format("; {} in {}", counted(files.size(), "history"), printable(folder));
}

}  // namespace

ExitCode serve_command(const ServeArguments& arguments, Interrupt& interrupt) {
  const uint64_t seed = seed_or_random(arguments.seed);
  // Read first: g++ 12 destroys a nested aggregate twice if a later initializer throws.
  ServeFile file = file_of(arguments);
  std::map<std::string, Url> upstreams;
  if (!arguments.upstream.empty()) upstreams[""] = read_upstream(arguments.upstream, arguments.upstream_ca);
  const ServeOptions options{
      .backend =
          {std::move(file), {arguments.host, arguments.port, arguments.tls}, seed, arguments.out, std::move(upstreams)},
      .control = {{arguments.control_host, arguments.control_port}, arguments.control_token, arguments.allowed_hosts},
      .report = verdict_json,
      .on_trouble = warn,
      .on_listening = [&](const Address& backend, const Address& control) {
        const std::string trust = backend.tls ? fmt::format("ca {}\n", backend.ca_file) : "";
        print(fmt::format("backend {}\ncontrol {}\nseed {}\n{}", backend.url(), control.url(), seed, trust));
      }};
  const control::Totals totals = serve(options, interrupt);
  fmt::print(stderr, "{}, {}{}\n", counted(totals.requests, "request"), counted(totals.commits, "commit"),
             describe_saved(totals.saved, arguments.out));
  return ExitCode::pass;
}

}  // namespace faultdrill
