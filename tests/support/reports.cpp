#include "tests/support/reports.hpp"

#include "common/base/text.hpp"

namespace faultdrill::test {

Reported::Reported(const std::string& stack_text, std::vector<std::string> arguments) {
  arguments.insert(arguments.end(), {"--junit", files / "junit.xml", "--html", files / "report.html", "--markdown",
                                     files / "record.md", "--out", files / "out"});
  run = drill_text(stack_text, arguments);
}

std::string gateway_example(const std::string& name) {
  return read_file(source_path("examples/gateway/" + name + ".yaml"), 1 << 20);
}

std::unique_ptr<Reported> hostile_run() {
  const auto filled = [](std::string text) {
    replace_all(text, "TEXT", "\"" + std::string(kMarkup) + R"(\"\e[2J\x01\n# h")");
    return text;
  };
  Scratch scratch;
  const std::string scenario = scratch.write("bad\xff<b>.yaml", filled(R"(
phases: [{name: TEXT, script: [{status: 503, body: TEXT, commit: true}], traffic: {}}]
checks: [no-duplicate-effects, bounded-attempts]
figures: [signals, load]
)"));
  const std::string stack = filled(R"(
stack: {protocol: http, policy: {retry: {attempts: 2, writes: always}}}
tools: {TEXT: {backend: "POST /notes/{id}", respond: {body: TEXT}}}
promises: {attempts: 1}
known: [{check: bounded-attempts, tool: TEXT, reason: TEXT}]
)");
  return std::make_unique<Reported>(stack, std::vector{scenario});
}

}  // namespace faultdrill::test
