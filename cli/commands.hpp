#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runner/init/options.hpp"

// Each command takes its parsed arguments, and throws Error if it cannot run.
namespace faultdrill {

class Interrupt;

enum class ExitCode : uint8_t { pass = 0, fail = 1, could_not_run = 2, inconclusive = 3 };

/// Where a verdict goes. A file named `-` is standard output.
struct OutputArguments {
  std::string json;
  std::string junit;
  std::string html;
  std::string markdown;
  /// `fail` or `warn`.
  std::string inconclusive = "fail";
};

struct RunArguments {
  std::vector<std::string> scenarios;
  std::string stack_file;
  std::vector<std::string> checks;
  std::vector<std::string> tools;
  std::string out;
  std::optional<uint64_t> seed;
  size_t jobs = 0;
  std::string shard;
  bool allow_writes = false;
  bool real_time = false;
  OutputArguments output;
};
ExitCode run_command(const RunArguments& arguments, Interrupt& interrupt);

ExitCode init_command(const init::Options& options, Interrupt& interrupt);
ExitCode inspect_command(const RunArguments& arguments, Interrupt& interrupt);

struct ExploreArguments {
  RunArguments run;
  std::optional<size_t> depth;
  std::string time;
  std::optional<size_t> cases;
};
ExitCode explore_command(const ExploreArguments& arguments, Interrupt& interrupt);

struct ReplayArguments {
  std::string traffic;
  double speed = 1;
  RunArguments run;
};
ExitCode replay_command(const ReplayArguments& arguments, Interrupt& interrupt);

struct DemoArguments {
  std::optional<uint64_t> seed;
};
ExitCode demo_command(const DemoArguments& arguments, Interrupt& interrupt);

struct ServeArguments {
  std::string file;
  std::string host = "127.0.0.1";
  uint16_t port = 8080;
  bool tls = false;
  std::string upstream;
  std::string upstream_ca;
  std::string control_host = "127.0.0.1";
  uint16_t control_port = 0;
  std::string control_token;
  std::vector<std::string> allowed_hosts;
  std::string script;
  std::string out;
  std::optional<uint64_t> seed;
};
ExitCode serve_command(const ServeArguments& arguments, Interrupt& interrupt);

struct GatewayArguments {
  std::vector<std::string> policies;
  std::string stack_file;
  std::string host = "127.0.0.1";
  uint16_t port = 8081;
  /// Each is a URL or NAME=URL.
  std::vector<std::string> backends;
  std::optional<uint64_t> seed;
};
ExitCode gateway_command(const GatewayArguments& arguments, Interrupt& interrupt);

struct CheckArguments {
  std::vector<std::string> histories;
  std::vector<std::string> checks;
  OutputArguments output;
};
ExitCode check_command(const CheckArguments& arguments);

ExitCode list_command();
ExitCode explain_command(const std::string& name);
ExitCode schema_command(const std::string& kind);

}  // namespace faultdrill
