#include <nlohmann/json.hpp>

#include "assertions/checks.hpp"
#include "common/base/files.hpp"
#include "common/config/document.hpp"
#include "common/history/reader.hpp"
#include "driver/recordings/recording.hpp"
#include "fakebackend/serve_file.hpp"
#include "reports/html_report.hpp"
#include "reports/json_report.hpp"
#include "reports/junit_report.hpp"
#include "reports/markdown_report.hpp"
#include "reports/terminal_report.hpp"
#include "scenarios/scenario.hpp"
#include "tests/fuzz/targets.hpp"

namespace faultdrill::fuzz {
namespace {

std::filesystem::path scratch_path(std::string_view name) {
  static const TempDir kFolder;
  return kFolder.path() / name;
}

std::filesystem::path saved_as(std::string_view name, std::string_view text) {
  write_file(scratch_path(name), text);
  return scratch_path(name);
}

StackFile stack_with_policy(const std::string& policy) {
  const std::string text = "stack: {policy: " + policy + R"(}
tools:
  get_invoice: {arguments: {id: "{{token}}"}, backend: "GET /invoices/{id}"}
  send_invoice: {arguments: {id: "{{token}}"}, backend: "POST /invoices/{id}/sends"}
)";
  return read_stack_file(parse_document("stack.yaml", text), scratch_path("stack.yaml"));
}

}  // namespace

void config(std::string_view input) {
  const Node root = parse_document(input.starts_with('{') ? "file.json" : "file.yaml", std::string(input));
  require(!dump_json(root.to_json()).empty(), "a tree can be written");
  if (root.find("stack")) {
    read_stack_file(root, scratch_path("stack.yaml"));
  } else if (root.find("phases")) {
    std::ignore = read_scenario(root, check_names()).outline({});
  } else {
    read_serve_file(root, scratch_path("serve.yaml"));
  }
}

void policies(std::string_view input) {
  const std::string name = input.starts_with('{') ? "policy.json" : "policy.xml";
  saved_as(name, input);
  stack_with_policy(name);
}

void recordings(std::string_view input) {
  static const StackFile kStack = stack_with_policy("{}");
  const Recording recording = read_recording(saved_as("traffic", input), kStack.tools, 1, [] { return false; });
  require(std::ranges::is_sorted(recording.calls, {}, &Recording::Call::at), "calls are in order of time");
  Random random(1);
  const Tokens tokens(random);
  for (const Recording::Call& call : recording.calls)
    require(recording.load(call).render_arguments(tokens).is_object(), "arguments are an object");
}

void histories(std::string_view input) {
  const History history = read_history(saved_as("history.jsonl", input));
  const Report report({judge(history, {}, true)}, 0, {});
  require(history.end() || report.verdict() != Verdict::pass, "a history that was cut never passes");
  require(parse_json(json_report(report)).is_object(), "the JSON report is JSON");
  const std::string pages =
      html_report(report) + markdown_report(report) + junit_report(report, false) + terminal_report(report, {});
  require(find_invalid_utf8(pages) == std::string::npos && !contains(pages, "\x1b"), "reports hold only text");
}

}  // namespace faultdrill::fuzz
