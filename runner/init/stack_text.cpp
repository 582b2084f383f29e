#include "runner/init/stack_text.hpp"

#include <fmt/format.h>

#include "common/base/error.hpp"
#include "common/base/pattern.hpp"
#include "runner/init/command_line.hpp"
#include "runner/init/routes.hpp"
#include "runner/init/variables.hpp"
#include "runner/yaml_text.hpp"

namespace faultdrill::init {
namespace {

bool is_mentioned(const Options& options, std::string_view text) {
  return contains(join(options.command, " ") + join(options.env, " "), text);
}

bool is_over_http(const Options& options) {
  return options.protocol.empty() ? !options.url.empty() : options.protocol == "mcp-http";
}

void require_way_to_backend(const Options& options) {
  if (options.command.empty() && options.url.empty())
    throw Error(
        "give the command that starts the server, as in: faultdrill init --backend-env API_URL -- node server.mjs");
  if (options.command.empty() && options.listen.empty()) {
    throw Error(
        "a server that is already running must be pointed at the fake backend\n  hint: start it with a backend URL "
        "such "
        "as http://127.0.0.1:9000, and pass --listen 127.0.0.1:9000");
  }
  if (!options.backend_env.empty() || !options.listen.empty() || is_mentioned(options, "{{backend")) return;
  const std::string named = join(url_variables_in(options.command), ", ");
  throw Error(
      "nothing points the server at the fake backend, so it was not started\n  hint: pass --backend-env NAME, the "
      "variable "
      "that it reads its backend's URL from" +
      (named.empty() ? "" : " (its source names " + named + ")") + "; or put {{backend}} in the command or an --env");
}

std::string env_text(const Options& options, SecretForm secrets) {
  std::map<std::string, std::string> lines;
  for (const std::string& name : options.backend_env) lines[variable_in(name).name] = yaml_string("{{backend}}");
  const bool needs_port = options.url.empty() || contains(options.url, "{{port}}");
  if (is_over_http(options) && needs_port && !is_mentioned(options, "{{port}}"))
    lines[variable_in(options.port_env).name] = yaml_string("{{port}}");
  for (const std::string& text : options.env) {
    const Pair variable = variable_in(text);
    if (std::ranges::count(options.backend_env, variable.name) > 0)
      throw Error(variable.name + " is given by both --backend-env and --env");
    std::string& line = lines[variable.name] = yaml_string(variable.value);
    if (!is_secret(variable)) continue;
    // A URL with a password names something that the stack needs, such as its database.
    line = secrets == SecretForm::made_up && !contains(variable.value, "://")
               ? "made-up    # the fake backend needs no real secret"
               : yaml_string("{{env." + variable.name + "}}");
  }
  std::string text = lines.empty() ? "" : "  env:\n";
  for (const auto& [name, line] : lines) text += fmt::format("    {}: {}\n", yaml_string(name), line);
  return text;
}

std::string headers_text(const std::vector<std::string>& headers) {
  Json map = Json::object();
  for (const std::string_view text : headers) {
    if (!contains(text, ":")) throw Error("--header takes a name and a value, as in 'X-Tenant: blue'");
    const Pair header{std::string(trim(text.substr(0, text.find(':')))),
                      std::string(trim(text.substr(text.find(':') + 1)))};
    if (is_secret(header)) {
      throw Error(printable("the header " + header.name + " would put a secret in the file") +
                  "\n  hint: export it, and write it as in --header 'Authorization: Bearer {{env.MCP_TOKEN}}'");
    }
    map[header.name] = header.value;
  }
  return map.empty() ? "" : "  headers: " + yaml_flow(map) + "\n";
}

}  // namespace

std::string stack_text(const Options& options, SecretForm secrets) {
  require_way_to_backend(options);
  std::string text = "stack:\n";
  const auto add = [&](std::string_view key, const std::string& value) {
    if (!value.empty()) text += fmt::format("  {}: {}\n", key, yaml_string(value));
  };
  if (!options.command.empty()) add("command", shell_line_for(options.command, options));
  add("protocol", is_over_http(options) ? "mcp-http" : "mcp-stdio");
  add("url", options.url);
  text += headers_text(options.headers);
  if (!options.reset.empty()) add("reset", shell_line_for({options.reset}, options));
  text += env_text(options, secrets);
  if (!options.listen.empty()) text += "backends:\n  main: {listen: " + yaml_string(options.listen) + "}\n";
  return text;
}

Answers given_answers(const Options& options) {
  // A route's query has equals signs too.
  static const Pattern kAnswer(R"(^(.+?)=\s*(\[.*\]|\{\s*(?:".*)?\})\s*$)");
  Answers answers;
  for (const std::string& text : options.answers) {
    const std::vector<std::string> parts = kAnswer.search(text);
    const Json body = parse_json(parts.empty() ? "" : parts[2]);
    if (body.is_discarded())
      throw Error(R"(--respond takes a route and a JSON object or list, as in 'GET /invoices/{id}={"total": 120}')");
    answers[pattern_of(parts[1]).text()] = {{"json", body}};
  }
  return answers;
}

}  // namespace faultdrill::init
