#include "scenarios/agent_section.hpp"

#include "common/base/url.hpp"

namespace faultdrill {
namespace {

constexpr const char* kOpenAi = "{{model}}/v1";
constexpr const char* kDummyKey = "faultdrill-dummy-key";

Template read_body(const Node* given, std::vector<std::string> placeholders) {
  Node by_default{.kind = Node::Kind::map};
  by_default.set({.kind = Node::Kind::scalar, .text = "{{prompt}}", .key = "prompt"});
  Template body = Template::json(given ? *given : by_default);
  placeholders.insert(placeholders.end(), {"prompt", "token", "uuid"});
  body.allow_only(placeholders);
  if (given && !body.uses("prompt"))
    given->key_where.fail("this body lacks {{prompt}}", R"(write it as in {message: "{{prompt}}"})");
  return body;
}

}  // namespace

std::vector<StackOptions::Named> model_variables() {
  const Pairs values{
      {"OPENAI_BASE_URL", kOpenAi},           {"OPENAI_API_BASE", kOpenAi},       {"OPENAI_API_KEY", kDummyKey},
      {"ANTHROPIC_BASE_URL", "{{model}}"},    {"ANTHROPIC_API_URL", "{{model}}"}, {"ANTHROPIC_API_KEY", kDummyKey},
      {"OPENAI_AGENTS_DISABLE_TRACING", "1"}, {"LANGSMITH_TRACING", "false"},     {"LANGCHAIN_TRACING_V2", "false"}};
  std::vector<StackOptions::Named> variables;
  for (const auto& [name, value] : values) variables.push_back({name, Template::text(scalar_node(value))});
  return variables;
}

void read_prompting(const Fields& stack, std::vector<std::string> placeholders, StackOptions& options) {
  if (!options.command) {
    stack.require("protocol")
        .fail("an agent program needs a command", "faultdrill must start it, to give it the scripted model");
  }
  options.runs_for_each_prompt = !stack.find("url");
  if (!options.runs_for_each_prompt) {
    if (options.command->uses("prompt"))
      stack.require("command").fail("a program with a url gets its prompt over HTTP", "remove {{prompt}} or the url");
    options.body = read_body(stack.find("body"), std::move(placeholders));
    return;
  }
  for (const std::string_view name : {"headers", "body"}) {
    if (const Node* given = stack.find(name))
      given->key_where.fail("this is for a program that is reached over HTTP",
                            "add its url, as in http://127.0.0.1:{{port}}/chat");
  }
}

}  // namespace faultdrill
