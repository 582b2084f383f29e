#include "scenarios/stack_section.hpp"

#include "common/base/url.hpp"
#include "gateway/importers/importers.hpp"
#include "scenarios/agent_section.hpp"

namespace faultdrill {
namespace {

std::vector<StackOptions::Named> read_named(const std::vector<Node>& values,
                                            const std::vector<std::string>& placeholders) {
  std::vector<StackOptions::Named> named;
  for (const Node& value : values) {
    named.push_back({value.key, value.is_null() ? Template() : Template::text(value)});
    named.back().value.allow_only(placeholders);
  }
  return named;
}

void require_inside_folder(const Node& file) {
  const std::filesystem::path path = std::filesystem::path(file.key).lexically_normal();
  if (!path.has_filename() || path.is_absolute() || *path.begin() == ".." || path == ".") {
    file.key_where.fail("this file would not be inside {{dir}}", "give a plain name, as in nginx.conf");
  }
}

Protocol read_protocol(const Fields& fields) {
  if (const auto given = fields.get("protocol", read_enum<Protocol>)) return *given;
  if (fields.find("policy")) return Protocol::mcp_http;
  const Node* url = fields.find("url");
  if (!url) return Protocol::mcp_stdio;
  return url->text.ends_with("/mcp") ? Protocol::mcp_http : read_enum<Protocol>(fields.require("protocol"));
}

Template read_url(const Fields& fields, Protocol protocol, const std::vector<std::string>& placeholders) {
  const Node* given = fields.find("url");
  if (!given)
    return Template::text(
        scalar_node(protocol == Protocol::http ? "http://127.0.0.1:{{port}}" : "http://127.0.0.1:{{port}}/mcp"));
  Template url = Template::text(*given);
  url.allow_only(placeholders);
  const std::string sample =
      url.render([](std::string_view name) { return environment_filling(name).value_or(Filling{"1"}); });
  if (!parse_url(sample))
    given->fail("this is not an http:// or https:// URL", "write it as in http://127.0.0.1:{{port}}/mcp");
  return url;
}

void require_one_kind(const Node& node, const Fields& fields, Protocol protocol) {
  const auto forbid = [&](std::initializer_list<std::string_view> names, std::string_view cause,
                          std::string_view hint) {
    for (const std::string_view name : names) {
      if (const Node* value = fields.find(name)) value->key_where.fail(cause, hint);
    }
  };
  if (fields.find("policy")) {
    forbid({"command", "url", "reset"}, "a policy runs on the embedded gateway, which needs no command or url",
           "remove this key or the policy");
    if (protocol == Protocol::mcp_stdio || protocol == Protocol::agent)
      forbid({"protocol"}, "the embedded gateway is reached over HTTP", "use mcp-http or http");
  } else if (!fields.find("command") && !fields.find("url")) {
    node.key_where.fail("the stack needs a command, a url or a policy");
  } else if (protocol == Protocol::mcp_stdio) {
    forbid({"url", "headers"}, "a stdio stack has no url or headers", "set protocol: mcp-http, or remove this key");
  }
  if (protocol != Protocol::agent)
    forbid({"body"}, "\"body\" is for protocol: agent", "set that protocol, or remove this key");
  if (fields.find("command"))
    forbid({"reset"}, "a stack with a command starts afresh, so it needs no reset", "remove one of them");
}

}  // namespace

const FieldTable kStackFields{
    "stack",
    {
        {"command", kScalar | kList,
         "A shell line or a list of arguments. It is started afresh for each scenario and tool."},
        {"protocol", kScalar, "mcp-stdio (default with no url), mcp-http, http, or agent for a whole agent program."},
        {"env", kMap, "Its environment, beside PATH, HOME, the locale and the like. Give it {{backend}} here."},
        {"url", kScalar, "Where the driver connects. Default: http://127.0.0.1:{{port}}, with /mcp for MCP."},
        {"ca", kScalar, "For an https url: a PEM file of certificates to trust beside the system's."},
        {"headers", kMap, "Headers on each of the driver's requests."},
        {"body", kMap | kList,
         R"(For an agent program with a url: the JSON that is posted. Default: {prompt: "{{prompt}}"}.)"},
        {"files", kMap, "Templates by file name, written into {{dir}}."},
        {"reset", kScalar | kList, "For a stack that is already running: a command that makes it forget."},
        {"policy", kScalar | kList | kTable,
         "The embedded gateway: a policy, a file that holds one (faultdrill's or a vendor's), or a list of layers, "
         "outermost first.",
         &gateway::kLayerFields},
        {"era", kScalar, "The MCP era to speak: any (default: modern if the server can), modern or handshake."},
        {"ready_within", kScalar, "How long it may take to start. Default: 30s."},
    }};

StackOptions read_stack_options(const Node& node, const std::filesystem::path& folder,
                                std::vector<std::string> placeholders) {
  const Fields fields(node, kStackFields);
  StackOptions options{.protocol = read_protocol(fields), .folder = folder};
  const bool is_agent = options.protocol == Protocol::agent;
  if (is_agent) placeholders.emplace_back("model");
  std::vector<std::string> in_command = placeholders;
  if (is_agent) in_command.emplace_back("prompt");
  options.command = fields.get("command", [&](const Node& command) { return Command(command, in_command); });
  options.reset = fields.get("reset", [&](const Node& command) { return Command(command, placeholders); });
  require_one_kind(node, fields, options.protocol);
  options.url = read_url(fields, options.protocol, placeholders);
  fields.read("headers", options.headers,
              [&](const Node& headers) { return read_header_templates(headers, placeholders); });
  if (is_agent) {
    read_prompting(fields, placeholders, options);
    options.env = model_variables();
  }
  std::ranges::move(read_named(fields.items("env"), placeholders), std::back_inserter(options.env));
  fields.read("ca", options.ca, Template::text);
  options.ca.allow_only(placeholders);
  options.files = read_named(fields.items("files"), placeholders);
  std::ranges::for_each(fields.items("files"), require_inside_folder);
  fields.read("era", options.era, read_enum<McpEra>);
  fields.read("ready_within", options.ready_within, read_positive_duration);
  return options;
}

std::vector<Node> policy_items(const Node& node) {
  const Fields fields(node, kStackFields);
  std::vector<Node> items = fields.items("policy");
  if (items.empty() && fields.find("policy")) fields.require("policy").fail("this list of policies is empty");
  return items;
}

}  // namespace faultdrill
