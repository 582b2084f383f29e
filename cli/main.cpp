#include <fmt/format.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "cli/completion.hpp"
#include "cli/process_setup.hpp"
#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "common/base/version.hpp"
#include "runner/explore/options.hpp"

namespace faultdrill {
namespace {

using Action = std::function<ExitCode(Interrupt&)>;

/// Adds a command, and gives the arguments that its options fill.
template <typename Arguments>
Arguments& on_parsed(CLI::App& command, Action& chosen, ExitCode (*function)(const Arguments&, Interrupt&)) {
  const auto arguments = std::make_shared<Arguments>();
  command.callback([&chosen, arguments, function] {
    chosen = [arguments, function](Interrupt& interrupt) { return function(*arguments, interrupt); };
  });
  return *arguments;
}

void add_seed(CLI::App& command, std::optional<uint64_t>& seed) {
  command.add_option("--seed", seed, "Fixes every random choice")
      ->type_name("N")
      ->check(CLI::NonNegativeNumber.description(""));
}

void add_names(CLI::App& command, const std::string& flag, std::vector<std::string>& names, const std::string& help) {
  command.add_option(flag, names, help + "; may be repeated")
      ->type_name("NAME")
      ->delimiter(',')
      ->allow_extra_args(false);
}

void add_choice(CLI::App& command, const std::string& name, std::string& choice, const std::vector<std::string>& words,
                const std::string& help) {
  command.add_option(name, choice, help)
      ->type_name(join(words, "|"))
      ->check(CLI::IsMember(words).description(""))
      ->required(choice.empty());
}

void add_outputs(CLI::App& command, OutputArguments& output) {
  command.add_option("--json", output.json, "Writes the report as JSON; - is standard output")->type_name("FILE");
  command.add_option("--junit", output.junit, "Writes it as JUnit XML")->type_name("FILE");
  command.add_option("--html", output.html, "Writes it as one HTML page, with timelines")->type_name("FILE");
  command.add_option("--markdown", output.markdown, "Writes it as a validation record in Markdown")->type_name("FILE");
  add_choice(command, "--inconclusive", output.inconclusive, {"fail", "warn"},
             "warn: exit with 0 if checks in doubt are all that is wrong");
}

void add_launch_options(CLI::App& command, RunArguments& arguments) {
  command.add_option("-c,--config", arguments.stack_file, "The stack file. Default: faultdrill.yaml")
      ->type_name("FILE");
  add_names(command, "--tool", arguments.tools, "Keeps this tool");
  add_seed(command, arguments.seed);
  command.add_option("-j,--jobs", arguments.jobs, "Copies of the stack that run at once")
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
  command.add_flag("--allow-writes", arguments.allow_writes,
                   "Calls write tools although no read has shown where they go");
  command.add_flag("--real-time", arguments.real_time, "Does not skip idle time");
  command.add_flag_callback("-v,--verbose", [] { spdlog::set_level(spdlog::level::debug); }, "Logs each phase");
}

void add_stack_options(CLI::App& command, RunArguments& arguments) {
  add_launch_options(command, arguments);
  add_names(command, "--check", arguments.checks, "Keeps this check and the scenarios that exercise it");
  add_outputs(command, arguments.output);
}

void add_run_options(CLI::App& command, RunArguments& arguments, const std::string& by_default) {
  command.add_option("scenario", arguments.scenarios, "Built-in names, files or folders. Default: " + by_default)
      ->type_name("");
  add_stack_options(command, arguments);
  command.add_option("--out", arguments.out, "Writes the histories here, as *.jsonl, in place of an earlier run's")
      ->type_name("DIR");
  command.add_option("--shard", arguments.shard, "Runs part I of N, counted from 1; check merges the parts")
      ->type_name("I/N");
}

void add_run(CLI::App& app, Action& chosen) {
  CLI::App& command = *app.add_subcommand("run", "Runs scenarios against a stack and judges it");
  add_run_options(command, on_parsed(command, chosen, run_command), "catalog, which is every built-in one");
}

void add_replay(CLI::App& app, Action& chosen) {
  CLI::App& command = *app.add_subcommand("replay", "Runs scenarios with recorded agent traffic");
  ReplayArguments& arguments = on_parsed(command, chosen, replay_command);
  command.add_option("traffic", arguments.traffic, "A model's logs, OTLP spans, HAR, JSON-RPC or a history")
      ->type_name("")
      ->required();
  add_run_options(command, arguments.run, "the recording, under the most telling faults");
  command.add_option("--speed", arguments.speed, "2 halves the recorded pauses. Default: 1")->type_name("X");
}

void add_explore(CLI::App& app, Action& chosen) {
  CLI::App& command =
      *app.add_subcommand("explore", "Searches fault sequences, and shrinks each failure to a scenario");
  ExploreArguments& arguments = on_parsed(command, chosen, explore_command);
  add_stack_options(command, arguments.run);
  command.add_option("--out", arguments.run.out, "Writes a scenario file here for each failure")->type_name("DIR");
  command.add_option("--depth", arguments.depth, "Faults in a row to cover. Default: 2, and 3 if the budget allows")
      ->type_name("N")
      ->check(CLI::Range(size_t{1}, explore::kMostDepth).description(""));
  command.add_option("--time", arguments.time, "Searches for this long. Default: 40s, or up to 3m to finish the depth")
      ->type_name("DURATION");
  command.add_option("--cases", arguments.cases, "Searches this many cases")
      ->type_name("N")
      ->check(CLI::Range(1, 100'000'000).description(""));
}

void add_init(CLI::App& app, Action& chosen) {
  CLI::App& command = *app.add_subcommand("init", "Writes a stack file by calling an MCP server's tools");
  init::Options& options = on_parsed(command, chosen, init_command);
  const auto add_each = [&](const char* flag, std::vector<std::string>& values, const char* form, const char* help) {
    command.add_option(flag, values, help)->type_name(form)->allow_extra_args(false);
  };
  command.add_option("command", options.command, "After --, what starts the server")->type_name("");
  command.add_option("-c,--config", options.stack_file, "The file to write. Default: faultdrill.yaml")
      ->type_name("FILE");
  add_names(command, "--backend-env", options.backend_env, "The variable that takes the backend's URL");
  add_each("--env", options.env, "NAME[=VALUE]", "Another variable for the server; secrets stay out of the file");
  add_names(command, "--tool", options.tools, "Keeps this tool");
  add_each("--respond", options.answers, "ROUTE=JSON", "The backend's answer, where init cannot guess it");
  command.add_flag("--allow-writes", options.allow_writes, "Also calls tools that are not marked read-only");
  command.add_flag("--force", options.force, "Replaces the file if it is there");
  command.add_option("--protocol", options.protocol, "Default: mcp-stdio, or with --url mcp-http")
      ->type_name("mcp-stdio|mcp-http")
      ->check(CLI::IsMember({"mcp-stdio", "mcp-http"}).description(""));
  command.add_option("--port-env", options.port_env, "The variable that takes its port. Default: PORT")
      ->type_name("NAME");
  command.add_option("--url", options.url, "Default: http://127.0.0.1:{{port}}/mcp")->type_name("URL");
  add_each("--header", options.headers, "'NAME: VALUE'", "A header on each request to the server");
  command.add_option("--listen", options.listen, "A fixed address for the fake backend")->type_name("ADDRESS");
  command.add_option("--reset", options.reset, "What makes a running server forget")->type_name("COMMAND");
}

void add_inspect(CLI::App& app, Action& chosen) {
  CLI::App& command = *app.add_subcommand("inspect", "Measures the policy that a stack really has");
  RunArguments& arguments = on_parsed(command, chosen, inspect_command);
  add_launch_options(command, arguments);
  command.add_option("--json", arguments.output.json, "Writes the measurements as JSON; - is standard output")
      ->type_name("FILE");
  command.add_option("--out", arguments.out, "Writes the histories here, as *.jsonl")->type_name("DIR");
}

void add_demo(CLI::App& app, Action& chosen) {
  CLI::App& command = *app.add_subcommand("demo", "Judges a careless and a sound embedded stack, side by side");
  add_seed(command, on_parsed(command, chosen, demo_command).seed);
}

void add_serve(CLI::App& app, Action& chosen) {
  CLI::App& command = *app.add_subcommand("serve", "Runs the fake backend alone, with its control API and live page");
  ServeArguments& arguments = on_parsed(command, chosen, serve_command);
  command.add_option("file", arguments.file, "Routes and their scripts. Default: one route that takes every request")
      ->type_name("");
  command.add_option("-p,--port", arguments.port, "0 takes a free one. Default: 8080")->type_name("N");
  command.add_option("--host", arguments.host, "Default: 127.0.0.1")->type_name("ADDRESS");
  command.add_flag("--tls", arguments.tls, "Serves HTTPS, and prints the path of the CA to trust");
  CLI::Option* upstream =
      command.add_option("--upstream", arguments.upstream, "A real service to pass requests on to")->type_name("URL");
  command.add_option("--upstream-ca", arguments.upstream_ca, "Certificates to trust for it, beside the system's")
      ->type_name("FILE")
      ->needs(upstream);
  command.add_option("--control-port", arguments.control_port, "The control API's port. Default: a free one")
      ->type_name("N");
  command.add_option("--control-host", arguments.control_host, "Off loopback it needs a token. Default: 127.0.0.1")
      ->type_name("ADDRESS");
  command.add_option("--control-token", arguments.control_token, "The bearer token that the control API asks for")
      ->type_name("TEXT")
      ->envname("FAULTDRILL_CONTROL_TOKEN");
  add_names(command, "--allow-host", arguments.allowed_hosts, "A host name by which the control API may be reached");
  command
      .add_option("--script", arguments.script,
                  "Steps for every route, as in '[{status: 429, retry_after: 2s}, reset]'")
      ->type_name("STEPS");
  command.add_option("--out", arguments.out, "Keeps the histories here, as *.jsonl")->type_name("DIR");
  add_seed(command, arguments.seed);
}

void add_gateway(CLI::App& app, Action& chosen) {
  CLI::App& command = *app.add_subcommand("gateway", "Runs the embedded gateway alone, in front of your backends");
  GatewayArguments& arguments = on_parsed(command, chosen, gateway_command);
  command.add_option("policy", arguments.policies, "Policy files, outermost first. Default with -c: stack.policy")
      ->type_name("");
  command.add_option("--backend", arguments.backends, "Where requests go; may be repeated")
      ->type_name("[NAME=]URL")
      ->allow_extra_args(false)
      ->required();
  command.add_option("-c,--config", arguments.stack_file, "Serves this stack file's tools over MCP. Default: a proxy")
      ->type_name("FILE");
  command.add_option("-p,--port", arguments.port, "0 takes a free one. Default: 8081")->type_name("N");
  command.add_option("--host", arguments.host, "Default: 127.0.0.1")->type_name("ADDRESS");
  add_seed(command, arguments.seed);
}

void add_check(CLI::App& app, Action& chosen) {
  CLI::App& command = *app.add_subcommand("check", "Judges saved histories again, and merges shards");
  CheckArguments& arguments =
      on_parsed(command, chosen, +[](const CheckArguments& given, Interrupt&) { return check_command(given); });
  command.add_option("history", arguments.histories, "Files, or folders of them")->type_name("")->required();
  add_names(command, "--check", arguments.checks, "Keeps this check");
  add_outputs(command, arguments.output);
}

void add_help_commands(CLI::App& app, Action& chosen) {
  app.add_subcommand("list", "Lists the scenarios and the checks")->callback([&chosen] {
    chosen = [](Interrupt&) { return list_command(); };
  });
  CLI::App& command = *app.add_subcommand("explain", "Describes a check, a scenario or a kind of file");
  std::string& name =
      on_parsed(command, chosen, +[](const std::string& given, Interrupt&) { return explain_command(given); });
  command.add_option("name", name, "A name from list; or stack-file, scenario-file or serve-file")
      ->type_name("")
      ->required();
}

void add_editor_commands(CLI::App& app, Action& chosen) {
  CLI::App& schema = *app.add_subcommand("schema", "Prints a JSON Schema for editors");
  std::string& kind =
      on_parsed(schema, chosen, +[](const std::string& given, Interrupt&) { return schema_command(given); });
  kind = "stack-file";
  schema.add_option("kind", kind, "stack-file (default), scenario-file or serve-file")->type_name("");

  CLI::App& completion = *app.add_subcommand("completion", "Prints a completion script for a shell");
  const auto shell = std::make_shared<std::string>();
  add_choice(completion, "shell", *shell, {"bash", "zsh"}, "The shell");
  completion.callback(
      [&app, &chosen, shell] { chosen = [&app, shell](Interrupt&) { return completion_command(app, *shell); }; });
}

/// CLI11 says only that a command is required.
void reject_unknown_command(const CLI::App& app, std::string_view word) {
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands([](const CLI::App*) { return true; }))
    names.push_back(command->get_name());
  if (word.starts_with('-') || std::ranges::count(names, word) > 0) return;
  throw Error(printable(fmt::format("there is no command \"{}\"; {}", word, suggestion(word, names))));
}

ExitCode run_program(int count, char** words) {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("faultdrill"));
  spdlog::set_pattern("%T.%e %v");
  CLI::App app("Injects faults behind a resilience stack, plays the agent in front of it, and judges what it does.",
               "faultdrill");
  app.set_version_flag("--version", fmt::format("faultdrill {}", kVersion));
  app.footer("Exit status: 0 pass, 1 fail, 2 could not run, 3 inconclusive.");
  app.require_subcommand(0, 1);
  Action chosen;
  for (const auto add : {add_init, add_run, add_replay, add_explore, add_inspect, add_demo, add_serve, add_gateway,
                         add_check, add_help_commands, add_editor_commands})
    add(app, chosen);
  if (count > 1) reject_unknown_command(app, words[1]);
  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitCode::pass : ExitCode::could_not_run;
  }
  if (!chosen) {
    fmt::print(stderr, "{}", app.help());
    return ExitCode::could_not_run;
  }
  prepare_for_limits();
  Interrupt interrupt;
  // Reading histories has nothing to clean up, so a signal may simply end it.
  std::optional<SignalWatch> watch;
  if (!app.got_subcommand("check")) watch.emplace(interrupt);
  return chosen(interrupt);
}

}  // namespace
}  // namespace faultdrill

int main(int count, char** words) {
  try {
    return static_cast<int>(faultdrill::run_program(count, words));
  } catch (const std::exception& error) {
    std::ignore = std::fprintf(stderr, "error: %s\n", error.what());
    return static_cast<int>(faultdrill::ExitCode::could_not_run);
  }
}
