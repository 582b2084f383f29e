#include "tests/support/drill.hpp"
#include "tests/support/matchers.hpp"

namespace faultdrill::test {
namespace {

struct Mistake {
  std::string name;
  std::string text;
  std::string place;
  std::string advice;
};

const std::string kStack = "stack: {command: touch started}\n";
const std::string kTool = "tools: {t: {backend: GET /t}}\n";

void expect_refusal(const Finished& run, const Mistake& mistake) {
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, AllOf(HasSubstr("f.yaml:" + mistake.place + ":"), HasSubstr("^"), HasSubstr(mistake.advice)));
}

class BadStackFile : public testing::TestWithParam<Mistake> {};

TEST_P(BadStackFile, IsRefusedBeforeAnythingStarts) {
  Scratch scratch;
  expect_refusal(faultdrill({"run", "-c", scratch.write("f.yaml", GetParam().text)}), GetParam());
  EXPECT_FALSE(std::filesystem::exists(scratch / "started"));
}

INSTANTIATE_TEST_SUITE_P(
    Each, BadStackFile,
    testing::Values(
        Mistake{"misspelt key", kStack + kTool + "promises: {atempts: 3}", "3:12", "did you mean \"attempts\"?"},
        Mistake{"other letter case", "Stack: {}", "1:1", "did you mean \"stack\"?"},
        Mistake{"key at the wrong depth", kStack + kTool + "deadline: 3s", "3:1", "belongs under \"promises\""},
        Mistake{"duration with no unit", kStack + kTool + "promises: {deadline: 10}", "3:22", "give it a unit"},
        Mistake{"misspelt protocol", "stack: {command: x, protocol: mcp-stido}\n" + kTool, "1:31", "\"mcp-stdio\""},
        Mistake{"agent with no command", "stack: {url: 'http://127.0.0.1:1', protocol: agent}\n" + kTool, "1:46",
                "needs a command"},
        Mistake{"agent body with no url", "stack: {command: x, protocol: agent, body: {}}\n" + kTool, "1:38",
                "add its url"},
        Mistake{"agent body with no prompt",
                "stack: {command: x, protocol: agent, body: {a: b}, url: 'http://127.0.0.1:1'}\n" + kTool, "1:38",
                "lacks {{prompt}}"},
        Mistake{"misspelt placeholder", "stack: {command: 'x {{backned}}'}\n" + kTool, "1:21", "\"backend\""},
        Mistake{"unset variable", "stack: {command: 'x {{env.NO_SUCH_THING}}'}\n" + kTool, "1:21",
                "NO_SUCH_THING is not set"},
        Mistake{"route with no method", kStack + "tools: {t: {backend: /t}}", "2:22", "a method and a path"},
        Mistake{"no backend route", kStack + "tools: {t: {arguments: {}}}", "2:9", "needs the key \"backend\""},
        Mistake{"no tools", kStack, "1:1", "needs the key \"tools\""},
        Mistake{"empty", "", "1:1", "needs the key \"stack\""},
        Mistake{"file outside dir", "stack: {command: x, files: {../a: b}}\n" + kTool, "1:29", "inside {{dir}}"},
        Mistake{"missing argument", "stack: {policy: {}}\ntools: {t: {backend: 'GET /{id}', arguments: {n: 1}}}",
                "2:35", "the argument \"id\""},
        Mistake{"bad pattern", kStack + kTool + "patterns: {failure: '('}", "3:21", "regular expressions"},
        Mistake{"two thresholds", kStack + kTool + "promises: {breaker: {opens_after: 3, ratio: 0.5}}", "3:21",
                "keep one"},
        Mistake{"unknown fallback", "stack: {policy: {fallback: {backend: b}}}\n" + kTool, "1:38",
                "no second backend"}),
    kByName);

class BadScenario : public testing::TestWithParam<Mistake> {};

TEST_P(BadScenario, IsRefusedBeforeAnythingStarts) {
  Scratch scratch;
  expect_refusal(
      faultdrill({"run", scratch.write("f.yaml", GetParam().text), "-c", scratch.write("s.yaml", kStack + kTool)}),
      GetParam());
  EXPECT_FALSE(std::filesystem::exists(scratch / "started"));
}

INSTANTIATE_TEST_SUITE_P(
    Each, BadScenario,
    testing::Values(
        Mistake{"misspelt check", "phases: [{traffic: {}}]\nchecks: [no-loop]", "2:10", "\"no-loops\""},
        Mistake{"misspelt drop", "checks: no-loops\nphases: [{script: {drop: rest}, traffic: {}}]", "2:26",
                "\"reset\""},
        Mistake{"misspelt value", "checks: no-loops\nphases: [{wait: '{{deadlin}}', traffic: {}}]", "2:17",
                "\"deadline\""},
        Mistake{"unknown tool", "checks: no-loops\nphases: [{traffic: {tool: u}}]", "2:27", "no such tool"},
        Mistake{"no traffic", "checks: no-loops\nphases: [{script: 503}]", "2:1", "add traffic"},
        Mistake{"endless traffic", "checks: no-loops\nphases: [{traffic: {rate: 5/s}}]", "2:20", "no length"},
        Mistake{"step never reached", "checks: no-loops\nphases: [{script: [{times: forever}, 503], traffic: {}}]",
                "2:38", "never reached"},
        Mistake{"a stack file", kStack, "1:1", "give it with -c"}),
    kByName);

}  // namespace
}  // namespace faultdrill::test
