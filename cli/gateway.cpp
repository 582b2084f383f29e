#include <fmt/format.h>

#include "cli/live_policies.hpp"
#include "cli/output.hpp"
#include "common/base/error.hpp"
#include "runner/interrupt.hpp"

namespace faultdrill {
namespace {

gateway::Upstream parse_backend(std::string_view text) {
  const size_t equals = text.substr(0, text.find("://")).find('=');
  const bool is_named = equals != std::string_view::npos;
  const auto url = parse_url(is_named ? text.substr(equals + 1) : text);
  if (!url || contains(url->target, "?")) {
    throw Error(
        "--backend takes an http:// or https:// URL with no query or password, as in http://127.0.0.1:8080 or "
        "NAME=URL");
  }
  return {std::string(is_named ? text.substr(0, equals) : ""), url->address,
          url->target.substr(0, url->target.find_last_not_of('/') + 1)};
}

/// An unnamed one is called by its place in the list, from 1.
std::vector<gateway::Upstream> parse_backends(const std::vector<std::string>& texts) {
  std::vector<gateway::Upstream> backends;
  for (const std::string& text : texts) {
    gateway::Upstream backend = parse_backend(text);
    if (backend.name.empty()) backend.name = std::to_string(backends.size() + 1);
    if (std::ranges::count(backends, backend.name, &gateway::Upstream::name) > 0)
      throw Error(printable(fmt::format("two backends are called \"{}\"", backend.name)));
    backends.push_back(std::move(backend));
  }
  return backends;
}

}  // namespace

ExitCode gateway_command(const GatewayArguments& arguments, Interrupt& interrupt) {
  const std::vector<gateway::Upstream> backends = parse_backends(arguments.backends);
  std::vector<std::string> names;
  for (const gateway::Upstream& backend : backends) names.push_back(backend.name);
  LivePolicies policies(arguments, std::move(names));
  const gateway::Options options = policies.read();
  Loop loop;
  const Fillings fillings = [](std::string_view name) { return environment_filling(name).value_or(Filling{"."}); };
  const std::filesystem::path folder = std::filesystem::path(arguments.stack_file).parent_path();

  loop.bear_descriptor_shortage(warn);
  gateway::Gateway server({loop, fillings, folder, warn}, options, {arguments.host, arguments.port}, backends,
                          Random(seed_or_random(arguments.seed)));
  const Task<> following = policies.follow(loop, server);
  print(fmt::format("gateway {}{}\n", server.address().url(), options.speaks_mcp ? "/mcp" : ""));
  loop.run(interrupt.wait(loop));
  return ExitCode::pass;
}

}  // namespace faultdrill
